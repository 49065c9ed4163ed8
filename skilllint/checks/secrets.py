"""Credentials in a skill, which go wherever the skill goes."""

from collections.abc import Iterator

from skilllint.checks.subject import Check, Subject
from skilllint.model.findings import Finding, Severity
from skilllint.model.regexes import regex
from skilllint.skill.model import SkillFile
from skilllint.skill.paths import is_env_file
from skilllint.skill.tokens import PRIVATE_KEY, TOKEN, is_placeholder, token_name

# TOKEN is too slow for whole files. Every token has a run of 20 plain characters, which `find` is quick to spot once
# each byte is reduced to its shape: plain, a joint inside a token, or a break.
_PLAIN = bytes(byte for byte in range(128) if chr(byte).isalnum()) + b"_-"
_SHAPES = bytes(ord("w" if byte in _PLAIN else "." if byte in b".:/" else " ") for byte in range(256))
_RUN = b"w" * 20
_EXAMPLE_LABEL = regex(r"(?i)\b(?:example|e\.g\.)[:,]? +[`'\"]?\Z")


def secret(subject: Subject) -> Iterator[Finding]:
    for file in subject.skill.files.values():
        if file.ignored or not file.is_text:  # what git ignores is neither committed nor packed
            continue
        severity = Severity.WARNING if is_env_file(file.path) else Severity.ERROR  # never packed
        for what, start, end in (*_private_keys(file), *_tokens(file)):
            help = "revoke it, and have the script read it from the environment"
            yield Finding("secret", severity, file.positions.span(start, end), f"this is {what}", help)


def _private_keys(file: SkillFile) -> Iterator[tuple[str, int, int]]:
    if b"PRIVATE KEY" in file.data:
        for key in PRIVATE_KEY.finditer(file.text):
            if not is_placeholder(key[2]):
                yield "a private key", *key.span(1)


def _tokens(file: SkillFile) -> Iterator[tuple[str, int, int]]:
    words = b" ".join(_long_words(file.data)).decode("latin-1")
    if words and TOKEN.search(words):
        for token in TOKEN.finditer(file.text):
            labelled = _EXAMPLE_LABEL.search(file.text, max(0, token.start() - 20), token.start())
            if not is_placeholder(token[0]) and not labelled:
                yield token_name(token[0]), *token.span()


def _long_words(data: bytes) -> Iterator[bytes]:
    shapes, end = b" " + data.translate(_SHAPES) + b" ", 0
    while (run := shapes.find(_RUN, end)) >= 0:
        start, end = shapes.rindex(b" ", end, run), shapes.index(b" ", run)
        yield data[start : end - 1]


CHECKS: tuple[Check, ...] = (secret,)
