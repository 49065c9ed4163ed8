try {
  const reply = await fetch("http://jellyfin.home.arpa:8096/System/Info/Public", { signal: AbortSignal.timeout(5000) });
  if (!reply.ok) throw new Error(`HTTP ${reply.status}`);
  const info = await reply.json();
  console.log(`${info.ServerName} is up, running Jellyfin ${info.Version}`);
} catch (error) {
  console.error(`Jellyfin didn't answer: ${error.message}`);
  process.exitCode = 1;
}
