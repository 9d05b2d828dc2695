/** The side bar's tree of suspects. */

import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import type { Localized } from "./protocol";
import { type Node, nodesOf } from "./resultNodes";
import { clearHighlight, reveal } from "./reveal";
import type { Server } from "./server";

const VIEW = "waypost.results";
const RETRY_MILLISECONDS = 1000;

export class Results implements vscode.TreeDataProvider<Node> {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  readonly view = vscode.window.createTreeView(VIEW, { treeDataProvider: this });
  private roots: Node[] = [];
  private current?: Node;
  private lastReport?: string;
  private runs = 0;

  constructor(private readonly server: Server) {}

  getTreeItem = (node: Node) => node;
  getChildren = (node?: Node) => node?.children ?? this.roots;
  getParent = (node: Node) => node.parent;

  /** During the first indexing, it asks again until the answer is whole. */
  async localize(report: string | undefined): Promise<void> {
    if (report === undefined) return;
    const run = ++this.runs;
    await vscode.commands.executeCommand(`${VIEW}.focus`);
    await vscode.window.withProgress({ location: { viewId: VIEW } }, async () => {
      for (;;) {
        const answer = await this.server.ask("localizeBug", { report });
        if (run !== this.runs) return;
        this.lastReport = report;
        this.show(answer);
        if (!answer.partial) return;
        await sleep(RETRY_MILLISECONDS);
      }
    });
  }

  localizeAgain(): Promise<void> {
    return this.localize(this.lastReport);
  }

  clear(): void {
    this.runs++;
    this.show(undefined);
  }

  async open(node: Node): Promise<void> {
    this.current = node;
    if (node.place) await reveal(node.place.uri, node.place.at, true);
  }

  /** From one suspicious method to the next, through all files. */
  async step(direction: 1 | -1): Promise<void> {
    const stops = this.roots
      .filter((file) => file.place)
      .flatMap((file) => {
        const methods = file.children.filter((child) => child.place);
        return methods.length ? methods : [file];
      });
    const { current } = this;
    const here = stops.findIndex((stop) => current && [stop, stop.parent, ...stop.children].includes(current));
    const next = stops.at((here < 0 ? Math.min(direction, 0) : here + direction) % stops.length);
    if (next) {
      await this.view.reveal(next, { select: true });
      await this.open(next);
    }
  }

  private show(answer: Localized | undefined): void {
    this.roots = answer ? nodesOf(answer) : [];
    this.current = undefined;
    this.view.message =
      answer && [answer.summary.slice(0, 120), answer.hint, ...answer.notes].filter(Boolean).join(" — ");
    clearHighlight();
    this.changed.fire(undefined);
    void vscode.commands.executeCommand("setContext", "waypost.hasReport", !!answer);
  }
}
