/** Applying the call that the server works out for a component. */

import * as vscode from "vscode";
import type { Component } from "./protocol";
import type { Server } from "./server";

export async function insertCall(server: Server, editor: vscode.TextEditor, found: Component): Promise<void> {
  const forms = [found, ...found.overloads]
    .filter((each) => each.call)
    .map((each) => ({ label: each.signature, each }));
  const form =
    forms.length > 1 ? await vscode.window.showQuickPick(forms, { placeHolder: "Which overload?" }) : forms[0];
  if (!form) return;
  const { line, character } = editor.selection.active;
  const { snippet, edits } = await server.ask("insertCall", {
    component: { ...found, ...form.each },
    uri: editor.document.uri.toString(),
    position: { line, character },
  });
  await editor.edit(
    (builder) => {
      for (const { range, newText } of edits)
        builder.insert(new vscode.Position(range.start.line, range.start.character), newText);
    },
    { undoStopBefore: true, undoStopAfter: false },
  );
  await editor.insertSnippet(new vscode.SnippetString(snippet), undefined, {
    undoStopBefore: false,
    undoStopAfter: true,
  });
}
