"""Eight skills as a lab's owner would write them. They are only ever analysed."""

from pathlib import Path

from forked import run_json

LAB = Path(__file__).parent


def test_each_passes_with_no_suppression_and_no_blanket_for_the_network():
    texts = [file.read_text("utf-8") for file in (LAB / "skills").rglob("*") if file.is_file()]
    assert not [text for text in texts if "skilllint: ignore" in text or "network: any" in text]
    assert run_json("skilllint", "check", cwd=LAB)["findings"] == []


def test_each_needs_the_tier_that_it_declares_and_has_its_token_listed():
    rows = run_json("skilllint", "audit", cwd=LAB)["skills"]
    assert [row["name"] for row in rows if row["needs"] != row["declared"]] == []
    assert {row["name"]: (row["hosts"], row["secrets"]) for row in rows} == {
        "ha-open-windows": (["$HA_URL"], ["$HA_TOKEN"]),
        "pihole-summary": (["$PIHOLE_URL"], ["$PIHOLE_PASSWORD"]),
        "prometheus-disks": (["$PROMETHEUS_URL"], []),
        "proxmox-guests": (["192.168.1.10"], ["…/.config/lab/pve-password"]),
        "qbittorrent-stalled": (["qbit.home.arpa"], ["$QBIT_PASSWORD"]),
        "restic-last-backup": (["$RESTIC_REPOSITORY"], ["/etc/restic/env", "/etc/restic/password"]),
        "sabnzbd-pause": (["$SAB_URL"], ["$SAB_API_KEY"]),
        "sonarr-queue": (["$SONARR_URL"], ["/etc/lab/arr.env", "$SONARR_API_KEY"]),
    }
