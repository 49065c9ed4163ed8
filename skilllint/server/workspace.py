"""Keeps the skills of the open files checked.

The event loop owns all the state here, and never waits for an analysis. That runs on one other thread, because parses
and the engine's caches are not made to be shared. Each change raises a skill's revision. A check that finds its
revision outdated stops within milliseconds, and its result is never published. So edits that arrive during a check
cost one more check between them, and no delay is needed to gather them. A long check publishes previews on its way.

Few editors watch files for a server, and none those above the workspace. So the disk is looked at from here.
"""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeVar

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import from_fs_path

from skilllint.model.facts import Facts
from skilllint.report.terminal import printable_lines
from skilllint.run.selection import Overrides
from skilllint.server.checking import Checked, Checker
from skilllint.server.diagnostics import diagnostics
from skilllint.server.loading import skills_of
from skilllint.server.reuse import Stale
from skilllint.server.text import Buffer, View

_SECONDS_BETWEEN_LOOKS = 1
_STACK_BYTES = 64 * 1024 * 1024  # the analysis recurses, and some systems give a thread little

_Diagnostics = dict[Path, list[types.Diagnostic]]
Answer = TypeVar("Answer")


@dataclass
class _OpenSkill:
    checker: Checker
    files: frozenset[Path] = frozenset()  # those that are open
    revision: int = 0
    task: asyncio.Task[None] | None = None  # while it is being checked
    view: View | None = None
    diagnostics: _Diagnostics = field(default_factory=dict)
    problems: tuple[str, ...] = ()


class Workspace:
    def __init__(self, server: LanguageServer, overrides: Overrides) -> None:
        self.buffers: dict[Path, Buffer] = {}
        self._server, self._overrides = server, overrides
        self._skills: dict[Path, _OpenSkill] = {}
        self._published: dict[Path, tuple[types.PublishDiagnosticsParams, Buffer | None]] = {}
        self._watcher: asyncio.Task[None] | None = None
        threading.stack_size(_STACK_BYTES)
        self._worker = ThreadPoolExecutor(max_workers=1)

    def open(self, file: Path, buffer: Buffer) -> None:
        self.buffers[file] = buffer
        self._watcher = self._watcher or asyncio.create_task(self._watch())
        self._published.pop(file, None)  # an editor may not have kept what it was told of a closed file
        self.look_at_disk()
        self.edit(file, buffer)

    def edit(self, file: Path, buffer: Buffer) -> None:
        self.buffers[file] = buffer
        for skill in self._skills_with(file):
            self._outdate(skill)

    def close(self, file: Path) -> None:
        self.buffers.pop(file, None)
        self.look_at_disk()

    def look_at_disk(self) -> None:
        """Find out again which skills the open files belong to, and check those for which anything has changed."""
        members: dict[Path, set[Path]] = {}
        for file in self.buffers:
            for path in skills_of(file, self.buffers):
                members.setdefault(path, set()).add(file)
        for path in self._skills.keys() - members.keys():
            self._drop(path)
        for path, files in members.items():
            if path not in self._skills:
                self._skills[path] = _OpenSkill(Checker(path, self._overrides))
            skill = self._skills[path]
            if skill.files != files or (skill.task is None and skill.checker.changed_on_disk()):
                skill.files = frozenset(files)
                self._outdate(skill)

    def last_facts(self, file: Path) -> Facts:
        return next((skill.view.checked.facts for skill in self._skills_with(file) if skill.view), Facts())

    async def ask(self, file: Path, question: Callable[[View, str], Answer]) -> list[Answer]:
        """An answer for each skill that holds the file, once it is checked; none if the file changes meanwhile."""
        answers: list[Answer] = []
        buffer = self.buffers.get(file)
        for skill in self._skills_with(file):
            while skill.task:
                await asyncio.shield(skill.task)
            view = skill.view
            if (
                view
                and self.buffers.get(file) is buffer
                and (inner := view.checked.inner(file)) in view.checked.skill.files
            ):
                try:
                    answers.append(await self._work(partial(question, view, inner)))
                except Stale:
                    return []
        return answers if self.buffers.get(file) is buffer else []

    def stop(self) -> None:
        if self._watcher:
            self._watcher.cancel()
        for skill in self._skills.values():
            self._abandon(skill)
        self._skills.clear()

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
            self.look_at_disk()

    def _skills_with(self, file: Path) -> list[_OpenSkill]:
        return [skill for skill in self._skills.values() if file in skill.files]

    def _outdate(self, skill: _OpenSkill) -> None:
        skill.revision += 1
        skill.task = skill.task or asyncio.create_task(self._catch_up(skill))

    def _drop(self, path: Path) -> None:
        self._abandon(self._skills.pop(path))
        self._publish()

    def _abandon(self, skill: _OpenSkill) -> None:
        skill.revision += 1
        skill.files, skill.view = frozenset(), None

    async def _catch_up(self, skill: _OpenSkill) -> None:
        try:
            while skill.files and not await self._check(skill):
                pass
        finally:
            skill.task = None

    async def _check(self, skill: _OpenSkill) -> bool:
        """Whether the result was still current when it came."""
        revision, buffers, codec = skill.revision, dict(self.buffers), self._server.workspace.position_codec
        texts = {file: buffers[file].text for file in skill.files}
        loop = asyncio.get_running_loop()

        def is_stale() -> bool:
            return skill.revision != revision

        def publish_early(found: _Diagnostics) -> None:
            if not is_stale():
                skill.diagnostics = found
                self._publish(skill.files)

        def preview(checked: Checked) -> None:
            loop.call_soon_threadsafe(publish_early, diagnostics(View(checked, buffers, codec)))

        def work() -> tuple[View | None, _Diagnostics, tuple[str, ...]]:
            if is_stale():
                raise Stale
            try:
                checked = skill.checker.check(texts, is_stale, preview)
                view = View(checked, buffers, codec) if checked else None
                return view, diagnostics(view) if view else {}, skill.checker.problems
            except Exception as error:  # the next edit gets a new chance
                return None, {}, (f"{min(texts)} was not checked: {type(error).__name__}: {error}",)

        try:
            view, found, problems = await self._work(work)
        except Stale:
            return False
        if is_stale():
            return False
        for problem in problems:
            if not any(problem in other.problems for other in self._skills.values()):
                message = f"skilllint: {printable_lines(problem)}"
                self._server.window_show_message(types.ShowMessageParams(types.MessageType.Error, message))
        skill.view, skill.diagnostics, skill.problems = view, found, problems
        self._publish(skill.files)
        return True

    async def _work(self, work: Callable[[], Answer]) -> Answer:
        return await asyncio.get_running_loop().run_in_executor(self._worker, work)

    def _publish(self, checked: frozenset[Path] = frozenset()) -> None:
        """Tell the editor of each file whose findings have changed, and of each new version that was `checked`."""
        found: _Diagnostics = {file: [] for file in (*self._published, *checked)}
        for skill in self._skills.values():
            for file, each in skill.diagnostics.items():
                found[file] = [*found.get(file, ()), *(one for one in each if one not in found.get(file, ()))]
        for file, each in found.items():
            buffer, (told, told_of) = self.buffers.get(file), self._published.get(file, (None, None))
            if told and told.diagnostics == each and (file not in checked or told_of is buffer):
                continue
            uri = buffer.uri if buffer else told.uri if told else from_fs_path(str(file)) or ""
            is_current = buffer is not None and file in checked
            params = types.PublishDiagnosticsParams(uri, each, buffer.version if buffer and is_current else None)
            self._published[file] = params, buffer if is_current else None
            self._server.text_document_publish_diagnostics(params)
