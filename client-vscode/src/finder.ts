/** "Find Component": a quick pick that searches as you type, and previews the source. */

import * as vscode from "vscode";
import { insertCall } from "./insertion";
import { complain } from "./notices";
import type { Component } from "./protocol";
import { clearHighlight, reveal } from "./reveal";
import type { Server } from "./server";

const TYPING_MILLISECONDS = 120;
const LIMIT = 20;
const ICONS = { method: "symbol-method", constructor: "symbol-constructor", type: "symbol-class", catalog: "book" };
const INSERT: vscode.QuickInputButton = {
  iconPath: new vscode.ThemeIcon("insert"),
  tooltip: "Insert the call and its import",
};

export interface ComponentItem extends vscode.QuickPickItem {
  component: Component;
}

export function findComponent(server: Server): void {
  const origin = javaEditor();
  const picker = componentPicker(origin);
  let search = new vscode.CancellationTokenSource();
  let timer: NodeJS.Timeout | undefined;

  async function update(query: string, token: vscode.CancellationToken): Promise<void> {
    const params = { query, caller: origin?.document.uri.toString(), limit: LIMIT };
    const found = query.trim() ? await server.ask("findComponents", params, token) : undefined;
    if (token.isCancellationRequested) return;
    picker.items = found?.components.map((component) => itemFor(component, !!origin)) ?? [];
    picker.title = `Find Component${found?.partial ? " (still indexing)" : ""}${found?.components.length === 0 ? ": nothing matches" : ""}`;
    picker.busy = false;
  }

  function cancel(): void {
    clearTimeout(timer);
    search.cancel();
  }

  picker.onDidChangeValue((query) => {
    cancel();
    const { token } = (search = new vscode.CancellationTokenSource());
    picker.busy = true;
    timer = setTimeout(() => {
      update(query, token).catch((error: unknown) => {
        if (!token.isCancellationRequested) complain(error);
      });
    }, TYPING_MILLISECONDS);
  });
  picker.onDidHide(cancel);
  picker.title = "Find Component";
  picker.placeholder = "What should it do? Words, or a signature such as List<String> split(String, char)";
  picker.show();
}

/** Moving through the list previews; Enter opens; leaving goes back to where the user was. */
export function componentPicker(origin: vscode.TextEditor | undefined): vscode.QuickPick<ComponentItem> {
  const picker = vscode.window.createQuickPick<ComponentItem>();
  const home = vscode.window.activeTextEditor;
  const selection = home?.selection;
  let chosen: { component: Component; insert: boolean } | undefined;
  let previewing: Promise<unknown> = Promise.resolve();

  async function finish(): Promise<void> {
    await previewing;
    clearHighlight();
    if (chosen && !chosen.insert) {
      await reveal(chosen.component.uri, chosen.component.range.start);
    } else if (home) {
      const editor = await vscode.window.showTextDocument(home.document, { viewColumn: home.viewColumn, selection });
      if (chosen && origin) await insertCall(editor, chosen.component);
    }
  }

  function choose(item: ComponentItem | undefined, insert: boolean): void {
    if (!item) return;
    chosen = { component: item.component, insert };
    picker.hide();
  }

  // The server's order is the ranking; VS Code would sort by how the labels match the typed letters.
  Object.assign(picker, { sortByLabel: false });
  picker.onDidChangeActive(([item]) => {
    if (item) previewing = reveal(item.component.uri, item.component.range.start, true).catch(() => undefined);
  });
  picker.onDidAccept(() => choose(picker.selectedItems[0], false));
  picker.onDidTriggerItemButton(({ item }) => choose(item, true));
  picker.onDidHide(() => {
    picker.dispose();
    finish().catch(complain);
  });
  // A preview replaces an editor that is itself a preview, so the user's own is pinned first.
  if (home) void vscode.commands.executeCommand("workbench.action.keepEditor");
  return picker;
}

export function itemFor(component: Component, canInsert: boolean): ComponentItem {
  const name = component.call
    ? component.name
        .split(".")
        .slice(component.kind === "type" ? -1 : -2)
        .join(".")
    : component.name;
  return {
    component,
    label: name,
    iconPath: new vscode.ThemeIcon(ICONS[component.kind]),
    description: [component.origin, component.deprecated && "deprecated", component.signature]
      .filter(Boolean)
      .join(" · "),
    detail: component.summary,
    alwaysShow: true,
    buttons: canInsert && component.call ? [INSERT] : [],
  };
}

export function javaEditor(): vscode.TextEditor | undefined {
  const editor = vscode.window.activeTextEditor;
  return editor?.document.languageId === "java" && editor.document.uri.scheme === "file" ? editor : undefined;
}
