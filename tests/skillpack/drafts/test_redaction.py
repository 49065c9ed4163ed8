import pytest

from skilllint.catalogue.data import Catalogue
from skillpack.drafts.redaction import Redactor, redact
from skillpack.transcripts.model import Outcome, ShellCall

SECRET = "Zq8hunter2Xy"


@pytest.mark.parametrize(
    "text",
    [
        "curl -H 'Authorization: Bearer {}' https://a.test",
        'curl -H "Authorization: Basic {}=" https://a.test',
        'curl -H "X-Api-Key: {}" https://a.test',
        "curl -H X-Emby-Token:{} https://a.test",
        "curl -H 'Authorization: PVEAPIToken=root@pam!ci={}' https://a.test",
        "curl -H 'Cookie: session={}' https://a.test",
        "curl -su admin:{} https://a.test",
        "curl --user 'admin:{}' https://a.test",
        "curl 'https://a.test/api?t=1&apikey={}&x=2'",
        "curl https://a.test/?X-Plex-Token={}",
        """curl -d '{{"user": "a", "password": "{}"}}' https://a.test""",
        'curl -d "{{\\"password\\":\\"{}\\"}}" https://a.test',
        "psql postgres://app:{}@db/app",
        "redis-cli -u redis://:{}@db ping",
        "git clone https://ghp_{0}{0}{0}@a.test/x.git",
        "mysql -uroot -p{} -e 'show databases'",
        "docker exec db mysqldump -u root -p'{} and more' app",
        "sshpass -p {} ssh nas uptime",
        "docker login -u me -p {} ghcr.io",
        "redis-cli -a {} ping",
        "ipmitool -H bmc -U admin -P {} sensor",
        "PGPASSWORD={} psql -c 'select 1'",
        "export RESTIC_PASSWORD='{} b'",
        "docker run -e DB_PASS={} -e MYSQL_PWD={} app".replace("{}", "{0}"),
        "AWS_SECRET_ACCESS_KEY={} aws s3 ls",
        "tool --password {}",
        "tool --api-key={}",
        "tailscale up --authkey {}",
        "kubectl create secret generic x --from-literal=db={}",
        "echo {} | sudo -S reboot",
        "echo 'me:{}' | chpasswd",
        "echo -n {} | docker login -u me --password-stdin",
        "nmcli device wifi connect home password {}",
        "mysql -e \"alter user a identified by '{}'\"",
        "htpasswd -b .htpasswd me {}",
        "curl https://discord.com/api/webhooks/1234/{}",
        "cat <<EOF\n-----BEGIN OPENSSH PRIVATE KEY-----\n{}\n",
        "No, the password is {}",
        "don't use token {} here",
        "password: {}",
        "docker run -e DB_PW={} app",
        """curl -d '{{"pwd":"{}"}}' https://a.test""",
        "psql postgres://app:a/{}@db/app",
        "pihole setpassword {}",
        "wpa_passphrase home {}",
        "upscmd -u admin -p {} ups beeper.mute",
        "chpasswd <<< root:{}",
        "cat > wg0.conf <<EOF\nPrivateKey = {}\nEOF",
        "cloudflared service install eyJhIjoi{}",
        "curl https://a.test/api/push/{}7VbN2sYd9",
    ],
)
def test_masked(text):
    assert SECRET not in redact(text.format(SECRET))


@pytest.mark.parametrize(
    "text",
    [
        "docker run -p 8080:80 -u 1000:1000 nginx",
        "mkdir -p /srv/secret-santa && ssh -p 2222 nas uptime",
        "mysql -P 3306 -p -e 'select 1'",
        "grep 'Failed password' /var/log/auth.log",
        "grep -i password /var/log/auth.log",
        "journalctl -u token-refresh.service",
        'curl -H "Authorization: Bearer $TOKEN" https://a.test:8443/a@b',
        "restic --password-file /root/pw snapshots",
        "docker restart passbolt keycloak",
        "journalctl -u caddy -p err && pwd",
        "docker run -u me -p 8080:80/tcp a",
        "smartctl -H /dev/disk/by-id/ata-WDC_WD80EFAX-68KNBN0_VAGX1234",
        "kubectl get secret db-2 -n home",
        "sort --key=2 file; git show 3f786850e387550fdab836ed7e6dc881de23001b",
        "ansible-playbook --ask-become-pass site.yml",
        "That token is private, and the password is not yours.",
    ],
)
def test_left_alone(text):
    assert redact(text) == text


def test_a_secret_is_masked_wherever_the_call_repeats_it():
    call = Redactor(Catalogue()).call(ShellCall(f"mysql -p{SECRET}", Outcome.DECLINED, f"Never type {SECRET} again."))
    assert (call.command, call.reason) == ("mysql -p[redacted]", "Never type [redacted] again.")
    assert call.obstacle == "holds a token or password"


@pytest.mark.parametrize("part", [" %s%s", " -n", " a |", " token", "-", "://a:", ' token="'])
def test_repetition_does_not_make_a_pattern_backtrack_for_ever(part):
    assert redact("echo" + part * 1000).startswith("echo")
