"""The formats of credentials. Each has a prefix that its issuer chose so that it could be recognised."""

import re

from skilllint.model.regexes import regex

_FORMATS = {
    "an AWS access key": r"A[KS]IA[A-Z0-9]{16}",
    "a GitHub token": r"gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{60,}",
    "a GitLab token": r"gl(?:pat|rt|dt|ptt)-[\w-]{20,}",
    "an Anthropic API key": r"sk-ant-[a-z]+\d\d-[\w-]{40,}",
    "an OpenAI API key": r"sk-(?:proj|svcacct|admin)-[\w-]{40,}|sk-[A-Za-z0-9]{48}",
    "an OpenRouter API key": r"sk-or-v1-[0-9a-f]{64}",
    "a Google API key": r"AIza[\w-]{35}",
    "a Google OAuth secret": r"GOCSPX-[\w-]{28}",
    "a Slack token": r"xox[abprs]-(?:\d+-)+[A-Za-z0-9]{20,}|xapp-\d-[A-Z0-9]+-\d+-[a-z0-9]{32,}",
    "a Slack webhook": r"hooks\.slack\.com/services/T[A-Z0-9]{8,}/B[A-Z0-9]{8,}/[A-Za-z0-9]{24}",
    "a Discord webhook": r"discord(?:app)?\.com/api/webhooks/\d{17,20}/[\w-]{60,}",
    "a Telegram bot token": r"\d{8,10}:AA[\w-]{33}",
    "a Stripe live key": r"sk_live_[A-Za-z0-9]{24,}|rk_live_[A-Za-z0-9]{24,}",
    "an npm token": r"npm_[A-Za-z0-9]{36}",
    "a PyPI token": r"pypi-AgE[\w-]{50,}",
    "a Hugging Face token": r"hf_[A-Za-z0-9]{34}",
    "a Docker Hub token": r"dckr_pat_[\w-]{27,}",
    "a DigitalOcean token": r"do[opr]_v1_[0-9a-f]{64}",
    "a Tailscale key": r"tskey-[a-z]+-[A-Za-z0-9]{8,}-[A-Za-z0-9]{20,}",
    "a Vault token": r"hvs\.[\w-]{24,}",
    "a Grafana token": r"glsa_[A-Za-z0-9]{32}_[0-9a-f]{8}",
    "a SendGrid key": r"SG\.[\w-]{22}\.[\w-]{43}",
    "an age key": r"AGE-SECRET-KEY-1[A-Z0-9]{58}",
}

TOKEN = regex(rf"(?<![A-Za-z0-9])(?:{'|'.join(_FORMATS.values())})(?![A-Za-z0-9])", re.ASCII)
# The key itself may follow on lines of its own, in a JSON string, or in joined string literals.
PRIVATE_KEY = regex(
    r"(-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)"
    r"(?:[\s\"'+,>#]|\\+[nr]|(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]{0,100}+){0,200}+([A-Za-z0-9+/]{40,}+)"
    r"(?!\s*(?:\.\.\.|…))"
)

_KEY_BLOCK = regex(r"(?<=PRIVATE KEY-----)[\w\s+/=\\]{40,}")
_STAND_IN = regex(
    r"(?i:example|sample|placeholder|redacted|dummy|changeme|replace|your[_-]?(?:api|key|token|secret)|notreal)"
    r"|FAKE|fake|YOUR|your[_-]|(?i:xxxxx|abcdefg|1234567|0123456)"
)


def token_name(token: str) -> str:
    """What a match of TOKEN is: "a GitHub token"."""
    return next(name for name, form in _FORMATS.items() if re.fullmatch(form, token))


def without_tokens(text: str) -> str:
    """The text with each token and private key starred out, but for the start that says what kind it is."""

    def masked(found: re.Match[str]) -> str:
        return found[0][:4] + re.sub(r"\S", "*", found[0][4:])

    return TOKEN.sub(masked, _KEY_BLOCK.sub(masked, text) if "PRIVATE KEY" in text else text)


def is_placeholder(secret: str) -> bool:
    """Whether a person made this up: it has a telling word or a sequence, or too few different characters."""
    return bool(_STAND_IN.search(secret)) or len(set(secret[len(secret) // 2 :])) < 5
