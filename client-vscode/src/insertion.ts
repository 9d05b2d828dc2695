/** Writing a call to a component, with its import. */

import * as vscode from "vscode";
import type { Component } from "./protocol";

export async function insertCall(editor: vscode.TextEditor, component: Component): Promise<void> {
  const { call, kind } = component;
  if (!call) return;
  const snippet = new vscode.SnippetString();
  const name = component.name.slice(component.name.lastIndexOf(".") + 1);
  const needsClass = kind !== "method" || call.isStatic;
  if (kind !== "method") {
    snippet.appendText(kind === "constructor" ? `new ${name}` : name);
  } else if (call.isStatic) {
    snippet.appendText(`${call.className}.${name}`);
  } else {
    snippet.appendPlaceholder(call.className.charAt(0).toLowerCase() + call.className.slice(1)).appendText(`.${name}`);
  }
  if (kind !== "type") {
    snippet.appendText("(");
    call.parameters.forEach((parameter, place) => snippet.appendText(place ? ", " : "").appendPlaceholder(parameter));
    snippet.appendText(")");
  }
  const missing = needsClass ? missingImport(editor.document, call.importName) : undefined;
  if (missing) {
    await editor.edit((edit) => edit.insert(missing.at, missing.text), { undoStopBefore: true, undoStopAfter: false });
  }
  await editor.insertSnippet(snippet, undefined, { undoStopBefore: !missing, undoStopAfter: true });
}

function missingImport(document: vscode.TextDocument, name: string): { at: vscode.Position; text: string } | undefined {
  const text = document.getText();
  const home = name.slice(0, Math.max(name.lastIndexOf("."), 0));
  const ownPackage = /^package\s+([\w.]+)\s*;.*$/m.exec(text);
  const imports = [...text.matchAll(/^import\s+([\w.*]+)\s*;.*$/gm)];
  if (
    ["", "java.lang", ownPackage?.[1]].includes(home) ||
    imports.some(([, it]) => it === name || it === `${home}.*`)
  ) {
    return undefined;
  }
  const statement = `import ${name};`;
  const later = imports.find(([, imported = ""]) => imported > name);
  const last = imports.at(-1) ?? ownPackage;
  if (later || !last) {
    return { at: document.positionAt(later?.index ?? 0), text: `${statement}\n` };
  }
  return {
    at: document.positionAt(last.index + last[0].length),
    text: `${imports.length ? "\n" : "\n\n"}${statement}`,
  };
}
