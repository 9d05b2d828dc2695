/** Keeping results on their lines while the code is edited. */

import type * as vscode from "vscode";
import type { Position } from "vscode-languageclient";
import type { SuspectFile } from "./protocol";

export function followEdit(file: SuspectFile, { document, contentChanges }: vscode.TextDocumentChangeEvent): void {
  const lines = file.locations.flatMap((location) => location.lines);
  for (const change of contentChanges) {
    for (const { range } of [...file.locations, ...lines]) range.start = moved(range.start, change);
  }
  for (const line of lines) {
    line.text = document.lineAt(Math.min(line.range.start.line, document.lineCount - 1)).text.trim();
  }
}

/** A position inside the replaced text stays where that text began. */
function moved(at: Position, { range: { start, end }, text }: vscode.TextDocumentContentChangeEvent): Position {
  const isBefore = (other: vscode.Position) => (at.line - other.line || at.character - other.character) < 0;
  if (isBefore(start)) return at;
  if (isBefore(end)) return { line: start.line, character: start.character };
  const added = text.split("\n");
  const newEnd = (added.length > 1 ? 0 : start.character) + (added.at(-1)?.length ?? 0);
  return {
    line: at.line + start.line + added.length - 1 - end.line,
    character: at.line === end.line ? newEnd + at.character - end.character : at.character,
  };
}
