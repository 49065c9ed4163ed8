#!/usr/bin/env node
const base = process.env.PIHOLE_URL.replace(/\/+$/, "");

const login = await fetch(`${base}/api/auth`, {
  method: "POST",
  body: JSON.stringify({ password: process.env.PIHOLE_PASSWORD }),
});
const headers = { "X-FTL-SID": (await login.json()).session.sid };
const get = async (path) => (await fetch(`${base}/api/${path}`, { headers })).json();

try {
  const { queries } = await get("stats/summary");
  console.log(`${queries.blocked} of ${queries.total} queries were blocked.`);
  const { domains } = await get("stats/top_domains?blocked=true&count=5");
  for (const { domain, count } of domains) console.log(count, domain);
} finally {
  await fetch(`${base}/api/auth`, { method: "DELETE", headers });
}
