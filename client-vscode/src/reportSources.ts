/** Where a bug report can come from. An input box is not among them: it would destroy the line breaks. */

import * as vscode from "vscode";

const scratches = new WeakSet<vscode.TextDocument>();

/** The selection if there is one, else what the user picks. Undefined if the report is still to be typed. */
export async function chooseReport(): Promise<string | undefined> {
  const editor = vscode.window.activeTextEditor;
  if (editor && (!editor.selection.isEmpty || scratches.has(editor.document))) {
    return editor.document.getText(editor.selection.isEmpty ? undefined : editor.selection);
  }
  const clipboard = await Promise.resolve(vscode.env.clipboard.readText()).catch(() => "");
  const sources = [
    clipboard.trim() && {
      label: "$(clippy) Clipboard",
      description: clipboard.trim().slice(0, 100),
      read: () => clipboard,
    },
    { label: "$(edit) Type or paste a report", description: "in a scratch editor", read: openScratch },
    editor && {
      label: "$(file) This file",
      description: vscode.workspace.asRelativePath(editor.document.uri),
      read: fileText,
    },
    vscode.window.activeTerminal && { label: "$(terminal) The terminal's selection", read: terminalSelection },
  ].flatMap((source) => source || []);
  return (await vscode.window.showQuickPick(sources, { placeHolder: "Where is the bug report?" }))?.read();
}

export async function fileText(uri?: vscode.Uri): Promise<string | undefined> {
  return (uri ? await vscode.workspace.openTextDocument(uri) : vscode.window.activeTextEditor?.document)?.getText();
}

/** VS Code hands the terminal's selection only to the clipboard, so that is borrowed and put back. */
export async function terminalSelection(): Promise<string> {
  const { clipboard } = vscode.env;
  const kept = await clipboard.readText();
  try {
    await clipboard.writeText("");
    await vscode.commands.executeCommand("workbench.action.terminal.copySelection");
    return await clipboard.readText();
  } finally {
    await clipboard.writeText(kept);
  }
}

/** Gives scratch editors their key binding, and a link above the text that says what to do. */
export function registerScratchEditors(): vscode.Disposable[] {
  const title = `$(bug) Localize this report (${process.platform === "darwin" ? "Cmd" : "Ctrl"}+Enter). The first line is its summary.`;
  const lens = new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), { title, command: "waypost.localizeFile" });
  return [
    vscode.languages.registerCodeLensProvider(
      { scheme: "untitled" },
      { provideCodeLenses: (document) => (scratches.has(document) ? [lens] : []) },
    ),
    vscode.window.onDidChangeActiveTextEditor((editor) =>
      vscode.commands.executeCommand("setContext", "waypost.inScratch", !!editor && scratches.has(editor.document)),
    ),
  ];
}

async function openScratch(): Promise<undefined> {
  const document = await vscode.workspace.openTextDocument({ language: "markdown" });
  scratches.add(document);
  await vscode.window.showTextDocument(document, { preview: false });
  return undefined;
}
