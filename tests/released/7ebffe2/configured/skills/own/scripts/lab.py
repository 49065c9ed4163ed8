import labkit

labkit.status()
labkit.reboot()
labkit.fetch("https://nas.example.com/")
