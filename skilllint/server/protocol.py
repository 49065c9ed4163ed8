"""The messages that the server answers."""

import gc
import os
import sys
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from skilllint.model.version import __version__
from skilllint.run.selection import Overrides
from skilllint.server.actions import code_actions
from skilllint.server.completion import completions
from skilllint.server.hover import hover
from skilllint.server.text import Buffer, View, plain, text_of
from skilllint.server.workspace import Workspace
from skilllint.skill.model import MANIFEST

_DiskNews = types.DidSaveTextDocumentParams | types.DidChangeWatchedFilesParams | types.DidChangeConfigurationParams


def serve(overrides: Overrides) -> None:
    """Talk over standard input and output until the editor is done."""
    # Whole texts, because pygls applies a partial change to lines that also end at a form feed, as no editor's do.
    server = LanguageServer("skilllint", __version__, types.TextDocumentSyncKind.Full)
    workspace = Workspace(server, overrides)
    _follow_changes(server, workspace)
    _answer_requests(server, workspace)
    gc.freeze()  # or some edit would wait for a search for cycles among all that has been imported
    try:
        # pygls closes the stream that it writes to, and the command still has to flush its own.
        with open(sys.stdout.fileno(), "wb", closefd=False) as output:
            server.start_io(stdout=output)
    finally:
        workspace.stop()


def _file(uri: str) -> Path | None:
    """None for a text that has no place on disk, and so belongs to no skill."""
    path = to_fs_path(uri)
    return Path(os.path.abspath(path)) if path and "\0" not in path else None


def _follow_changes(server: LanguageServer, workspace: Workspace) -> None:
    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        document = params.text_document
        if file := _file(document.uri):
            workspace.open(file, Buffer(document.uri, document.text, document.version))

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        uri, version = params.text_document.uri, params.text_document.version
        if (file := _file(uri)) and file in workspace.buffers:
            workspace.edit(file, Buffer(uri, server.workspace.get_text_document(uri).source, version))

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        if file := _file(params.text_document.uri):
            workspace.close(file)

    # pygls passes the server as well if the first parameter's type would take it, as `object` would.
    def look_at_disk(_: _DiskNews) -> None:
        workspace.look_at_disk()

    for method in (
        types.TEXT_DOCUMENT_DID_SAVE,
        types.WORKSPACE_DID_CHANGE_WATCHED_FILES,
        types.WORKSPACE_DID_CHANGE_CONFIGURATION,
    ):
        server.feature(method)(look_at_disk)

    @server.feature(types.SHUTDOWN)
    def shut_down(_: None) -> None:
        workspace.stop()


def _answer_requests(server: LanguageServer, workspace: Workspace) -> None:
    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
    async def offer_actions(params: types.CodeActionParams) -> list[types.CodeAction]:
        file, only = _file(params.text_document.uri), params.context.only
        if file is None or (only and types.CodeActionKind.QuickFix not in only):
            return []
        abilities = server.client_capabilities.workspace
        versioned = bool(abilities and abilities.workspace_edit and abilities.workspace_edit.document_changes)
        by_user = params.context.trigger_kind != types.CodeActionTriggerKind.Automatic

        def actions(view: View, inner: str) -> list[types.CodeAction]:
            selection = view.text(inner).span(params.range.start, params.range.end)
            return code_actions(view, selection, by_user=by_user, versioned=versioned)

        found = [action for answer in await workspace.ask(file, actions) for action in answer]
        return [action for index, action in enumerate(found) if action not in found[:index]]

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def explain(params: types.HoverParams) -> types.Hover | None:
        def answer(view: View, inner: str) -> types.Hover | None:
            return hover(view, view.text(inner).span(params.position, params.position))

        file = _file(params.text_document.uri)
        return next(filter(None, await workspace.ask(file, answer)), None) if file else None

    @server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=[".", " "]))
    def complete(params: types.CompletionParams) -> list[types.CompletionItem]:
        file = _file(params.text_document.uri)
        if file is None or file.name != MANIFEST or not (buffer := workspace.buffers.get(file)):
            return []
        text = text_of(buffer, server.workspace.position_codec)
        return completions(plain(buffer.text), text, params.position, workspace.last_facts(file))
