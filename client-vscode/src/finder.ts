/** "Find Component": a quick pick that searches as you type, and previews the source. */

import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { insertCall } from "./insertion";
import { complain } from "./notices";
import type { Component } from "./protocol";
import { clearHighlight, reveal } from "./reveal";
import type { Server } from "./server";

const TYPING_MILLISECONDS = 80;
const LIMIT = 20;
const ICONS = { method: "symbol-method", constructor: "symbol-constructor", type: "symbol-class", catalog: "book" };
const INSERT_KEY = process.platform === "darwin" ? "Cmd+Enter" : "Ctrl+Enter";
const INSERT: vscode.QuickInputButton = {
  iconPath: new vscode.ThemeIcon("insert"),
  tooltip: `Insert the call and its import (${INSERT_KEY})`,
};

interface ComponentItem extends vscode.QuickPickItem {
  component: Component;
}

let open: ComponentPicker | undefined;

export function findComponent(server: Server): void {
  const finder = new ComponentPicker(server, "Find Component");
  let search = new vscode.CancellationTokenSource();

  async function update(query: string, token: vscode.CancellationToken): Promise<void> {
    await sleep(TYPING_MILLISECONDS);
    const params = { query, caller: finder.caller, limit: LIMIT };
    const found =
      query.trim() && !token.isCancellationRequested ? await server.ask("findComponents", params, token) : undefined;
    if (!token.isCancellationRequested)
      finder.list(found?.components ?? [], found?.partial ? "Still indexing." : found?.hint);
  }

  finder.picker.onDidChangeValue((query) => {
    search.cancel();
    const { token } = (search = new vscode.CancellationTokenSource());
    finder.picker.busy = true;
    finder.searching = update(query, token).catch((error: unknown) => {
      if (!token.isCancellationRequested) complain(error);
    });
  });
  finder.picker.onDidHide(() => search.cancel());
  finder.picker.placeholder = "What should it do? Words, or a signature such as List<String> split(String, char)";
}

export async function insertActive(): Promise<void> {
  await open?.accept(true);
}

/** Moving through the list previews; Enter opens; leaving goes back to where the user was. */
export class ComponentPicker {
  readonly picker = vscode.window.createQuickPick<ComponentItem>();
  readonly caller = codeEditor()?.document.uri.toString();
  searching?: Promise<void>;
  private readonly home = vscode.window.activeTextEditor;
  private readonly selection = this.home?.selection;
  private readonly tabsBefore = new Set(allTabs());
  private previewing: Promise<unknown> = Promise.resolve();
  private chosen?: { component: Component; insert: boolean };

  constructor(
    private readonly server: Server,
    private readonly title: string,
    private readonly filtersItself = false,
  ) {
    // The server's order is the ranking; VS Code would sort by how the labels match the typed letters.
    Object.assign(this.picker, { sortByLabel: false });
    this.picker.onDidChangeActive(([item]) => {
      if (item)
        this.previewing = this.previewing
          .then(() => reveal(item.component.uri, item.component.range.start, true))
          .catch(() => undefined);
    });
    this.picker.onDidAccept(() => this.accept(false));
    this.picker.onDidTriggerItemButton(({ item }) => this.choose(item, true));
    this.picker.onDidHide(() => this.finish().catch(complain));
    // A preview replaces an editor that is itself a preview, so the user's own is pinned first.
    if (this.home) void vscode.commands.executeCommand("workbench.action.keepEditor");
    setOpen(this);
    this.list([]);
    this.picker.show();
  }

  list(components: Component[], remark?: string | null): void {
    const keys = this.caller ? `Enter opens, ${INSERT_KEY} inserts the call` : "Enter opens";
    this.picker.items = components.map((component) => this.itemFor(component));
    this.picker.title = `${this.title} \u2014 ${remark ?? keys}`;
    this.picker.busy = false;
  }

  /** While a search is under way, the rows are those of an older query, so its first result is waited for. */
  async accept(insert: boolean): Promise<void> {
    const isStale = this.picker.busy;
    await this.searching;
    if (!this.picker.busy) this.choose(isStale ? this.picker.items[0] : this.picker.activeItems[0], insert);
  }

  private choose(item: ComponentItem | undefined, insert: boolean): void {
    if (!item || (insert && !item.buttons?.length)) return;
    this.chosen = { component: item.component, insert };
    this.picker.hide();
  }

  private async finish(): Promise<void> {
    const { chosen, home, selection } = this;
    setOpen(undefined);
    this.picker.dispose();
    await this.previewing;
    clearHighlight();
    if (chosen && !chosen.insert) return reveal(chosen.component.uri, chosen.component.range.start);
    await vscode.window.tabGroups.close(allTabs().filter((tab) => tab.isPreview && !this.tabsBefore.has(tab)));
    const editor =
      home && (await vscode.window.showTextDocument(home.document, { viewColumn: home.viewColumn, selection }));
    if (chosen && editor) await insertCall(this.server, editor, chosen.component);
  }

  private itemFor(component: Component): ComponentItem {
    const { name, kind, origin, overloads } = component;
    const symbol = name.startsWith(`${component.package}.`) ? name.slice(component.package.length + 1) : name;
    return {
      component,
      label: kind === "constructor" ? `new ${symbol.replace(/\.[^.]+$/, "")}` : symbol,
      iconPath: new vscode.ThemeIcon(ICONS[kind]),
      description: [component.package, origin, component.deprecated && "deprecated"].filter(Boolean).join(" · "),
      detail: [component.signature, overloads.length && `+${overloads.length}`, component.summary]
        .filter(Boolean)
        .join(" · "),
      alwaysShow: !this.filtersItself,
      buttons: this.caller && component.call ? [INSERT] : [],
    };
  }
}

/** The active editor, if it holds code of the workspace. */
export function codeEditor(): vscode.TextEditor | undefined {
  const editor = vscode.window.activeTextEditor;
  const isCode = editor && /\.(java|kt|scala)$/.test(editor.document.uri.path);
  return isCode && vscode.workspace.getWorkspaceFolder(editor.document.uri) ? editor : undefined;
}

function setOpen(picker: ComponentPicker | undefined): void {
  open = picker;
  void vscode.commands.executeCommand("setContext", "waypost.inFinder", !!picker);
}

function allTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap((group) => group.tabs);
}
