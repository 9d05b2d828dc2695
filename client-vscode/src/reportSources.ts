/** Where a bug report can come from. An input box is not among them: it would destroy the line breaks. */

import * as vscode from "vscode";

const SCRATCHES = "scratches";

export class ReportSources {
  private readonly state: vscode.Memento;

  /** Scratch editors get their key binding, and a link above the text that says what to do. */
  constructor(context: vscode.ExtensionContext) {
    this.state = context.workspaceState;
    const title = `$(bug) Localize this report (${process.platform === "darwin" ? "Cmd" : "Ctrl"}+Enter). The first line is its summary.`;
    const lens = new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), { title, command: "waypost.localizeFile" });
    const announce = (editor?: vscode.TextEditor) =>
      vscode.commands.executeCommand("setContext", "waypost.inScratch", !!editor && this.isScratch(editor.document));
    context.subscriptions.push(
      vscode.languages.registerCodeLensProvider(
        { scheme: "untitled" },
        { provideCodeLenses: (document) => (this.isScratch(document) ? [lens] : []) },
      ),
      vscode.window.onDidChangeActiveTextEditor(announce),
      vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
        const gone = closed.map(({ input }) => input instanceof vscode.TabInputText && input.uri.toString());
        if (gone.length)
          void this.state.update(
            SCRATCHES,
            this.scratches.filter((uri) => !gone.includes(uri)),
          );
      }),
    );
    void announce(vscode.window.activeTextEditor);
  }

  /**
   * Undefined if the report is still to be typed. VS Code does not say whether the terminal or an editor has the
   * focus, so a selection is taken unasked only where it is the one that reads as a report.
   */
  async choose(fromEditorMenu: boolean): Promise<string | undefined> {
    const editor = vscode.window.activeTextEditor;
    const selected = editor?.document.getText(editor.selection) ?? "";
    if (fromEditorMenu && selected) return selected;
    const inEditor = editor && !selected && this.isScratch(editor.document) ? editor.document.getText() : selected;
    const inTerminal = vscode.window.activeTerminal ? await terminalSelection().catch(() => "") : "";
    const reports = [inEditor, inTerminal].filter((text) => /\S\s+\S/.test(text));
    if (reports.length === 1) return reports[0];

    const clipboard = await Promise.resolve(vscode.env.clipboard.readText()).catch(() => "");
    const given = (label: string, text: string) =>
      text.trim() && { label, description: text.trim().slice(0, 100), read: () => text };
    const sources = [
      given("$(terminal) The terminal's selection", inTerminal),
      given("$(selection) The editor's selection", inEditor),
      given("$(clippy) Clipboard", clipboard),
      { label: "$(edit) Type or paste a report", description: "in a scratch editor", read: () => this.openScratch() },
      editor && {
        label: "$(file) This file",
        description: vscode.workspace.asRelativePath(editor.document.uri),
        read: fileText,
      },
    ].flatMap((source) => source || []);
    return (await vscode.window.showQuickPick(sources, { placeHolder: "Where is the bug report?" }))?.read();
  }

  private get scratches(): string[] {
    return this.state.get<string[]>(SCRATCHES, []);
  }

  private isScratch(document: vscode.TextDocument): boolean {
    return this.scratches.includes(document.uri.toString());
  }

  private async openScratch(): Promise<undefined> {
    const document = await vscode.workspace.openTextDocument({ language: "markdown" });
    await this.state.update(SCRATCHES, [...this.scratches, document.uri.toString()]);
    await vscode.window.showTextDocument(document, { preview: false });
    await vscode.commands.executeCommand("setContext", "waypost.inScratch", true);
    return undefined;
  }
}

export async function fileText(uri?: vscode.Uri): Promise<string | undefined> {
  return (uri ? await vscode.workspace.openTextDocument(uri) : vscode.window.activeTextEditor?.document)?.getText();
}

/** VS Code hands the terminal's selection only to the clipboard, so that is borrowed and put back. */
export async function terminalSelection(): Promise<string> {
  const { clipboard } = vscode.env;
  const kept = await clipboard.readText();
  await vscode.commands.executeCommand("workbench.action.terminal.copySelection");
  const copied = await clipboard.readText();
  if (copied === kept && !kept) return "";
  try {
    if (copied !== kept) return copied;
    await clipboard.writeText(""); // the selection may be what was on the clipboard already
    await vscode.commands.executeCommand("workbench.action.terminal.copySelection");
    return await clipboard.readText();
  } finally {
    await clipboard.writeText(kept);
  }
}
