/** Opening a place in an editor, and highlighting its line. */

import * as vscode from "vscode";
import type { Position } from "vscode-languageclient";

const highlight = vscode.window.createTextEditorDecorationType({
  isWholeLine: true,
  backgroundColor: new vscode.ThemeColor("editor.findMatchHighlightBackground"),
  overviewRulerColor: new vscode.ThemeColor("editorOverviewRuler.findMatchForeground"),
});

export async function reveal(uri: string, at: Position, preserveFocus = false): Promise<void> {
  const target = vscode.Uri.parse(uri);
  if (target.scheme !== "file") {
    if (!preserveFocus) await vscode.env.openExternal(target);
    return;
  }
  const selection = new vscode.Range(at.line, at.character, at.line, at.character);
  const editor = await vscode.window.showTextDocument(target, { selection, preserveFocus, preview: true });
  editor.revealRange(selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  clearHighlight();
  editor.setDecorations(highlight, [selection]);
}

export function clearHighlight(): void {
  for (const editor of vscode.window.visibleTextEditors) {
    editor.setDecorations(highlight, []);
  }
}
