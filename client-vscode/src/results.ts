/** The side bar's suspects, where one works through a bug. */

import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { showCommit } from "./commitDiffs";
import { followEdit } from "./following";
import { complain, inform } from "./notices";
import type { Bug, Opinion, SuspectFile } from "./protocol";
import { type Findings, type Node, nodesOf } from "./resultNodes";
import { clearHighlight, reveal } from "./reveal";
import { secondOpinion } from "./secondOpinion";
import type { Server } from "./server";
import { WhyView } from "./whyView";

const VIEW = "waypost.results";
const SAVED = "bug";
const RETRY_MILLISECONDS = 400;

export class Results implements vscode.TreeDataProvider<Node> {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView(VIEW, { treeDataProvider: this });
  private readonly why = new WhyView();
  private findings?: Findings;
  private roots: Node[] = [];
  private currentId?: string;
  private runs = 0;
  private reports = 0;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    const watcher = vscode.workspace.createFileSystemWatcher("**", true);
    context.subscriptions.push(
      this.view,
      vscode.window.registerWebviewViewProvider("waypost.why", this.why),
      watcher,
      watcher.onDidChange((uri) => this.onDiskChange(uri, false)),
      watcher.onDidDelete((uri) => this.onDiskChange(uri, true)),
      vscode.workspace.onDidChangeTextDocument((event) => this.onEdit(event)),
      vscode.workspace.onDidCloseTextDocument(({ uri, isDirty }) => isDirty && this.onDiskChange(uri, true)),
      this.view.onDidChangeSelection(({ selection: [node] }) => node && this.why.show(node.why)),
      server.onDidStart(() => this.restore()),
    );
  }

  getTreeItem = (node: Node) => node;
  getChildren = (node?: Node) => node?.children ?? this.roots;
  getParent = (node: Node) => node.parent;

  async localize(report: string | undefined): Promise<void> {
    if (report === undefined) return;
    await vscode.commands.executeCommand(`${VIEW}.focus`);
    await this.rank({ report }, { fromTop: true });
  }

  async rankAgain(changes: Partial<Bug> = {}): Promise<void> {
    if (this.findings) await this.rank({ ...this.findings.bug, ...changes }, { fromTop: true });
  }

  async exclude({ file }: Node): Promise<void> {
    if (file) await this.rankAgain({ exclude: [...(this.findings?.bug.exclude ?? []), glob(file, file.path)] });
  }

  /** In a build of one module, the file's own folder stands for it. */
  async onlyModule({ file }: Node): Promise<void> {
    if (file) await this.rankAgain({ in: [glob(file, file.module || file.path.replace(/\/?[^/]*$/, ""))] });
  }

  async copyBrief(): Promise<void> {
    if (!this.findings) return;
    await vscode.env.clipboard.writeText((await this.server.ask("brief", this.findings.bug)).brief);
    inform("The brief is on the clipboard.");
  }

  async askSecondOpinion(): Promise<void> {
    const bug = this.findings?.bug;
    const opinion = bug && (await secondOpinion(this.server, bug, this.context.workspaceState));
    if (opinion && this.findings?.bug.report === bug.report) {
      this.show({ ...this.findings, opinion });
      await this.select(this.roots.find((node) => node.contextValue === "opinion"));
    }
  }

  clear(): void {
    this.runs++;
    clearHighlight();
    this.show(undefined);
  }

  async open(node: Node): Promise<void> {
    this.currentId = node.id;
    if (node.commit) await showCommit(node.commit);
    else if (node.place) await reveal(node.place.uri, node.place.at, true);
  }

  /** From one suspicious method to the next, through all files. */
  async step(direction: 1 | -1): Promise<void> {
    const stops = this.roots
      .filter((node) => node.file)
      .flatMap((file) => {
        const methods = file.children.filter((child) => child.place);
        return methods.length ? methods : [file];
      });
    const here = stops.findIndex((stop) =>
      [stop.parent, ...stop.all()].some((node) => node && node.id === this.currentId),
    );
    const next = stops.at((here < 0 ? Math.min(direction, 0) : here + direction) % stops.length);
    if (next) {
      await this.select(next);
      await this.open(next);
    }
  }

  /** While the server is indexing, it asks again until the answer is whole. The commits follow, being slower. */
  private async rank(bug: Bug, { fromTop = false, opinion }: { fromTop?: boolean; opinion?: Opinion }): Promise<void> {
    const run = ++this.runs;
    await vscode.window.withProgress({ location: { viewId: VIEW } }, async () => {
      for (let first = true; ; first = false) {
        const answer = await this.server.ask("localizeBug", bug);
        if (run !== this.runs) return;
        if (first && fromTop) this.reports++;
        if (fromTop || !answer.partial) this.show({ bug, answer, opinion });
        if (fromTop) await this.select(this.roots[0]);
        if (!answer.partial) break;
        await sleep(RETRY_MILLISECONDS);
      }
      const { suspectCommits } = await this.server.ask("suspectCommits", bug);
      if (run === this.runs && this.findings) this.show({ ...this.findings, commits: suspectCommits });
    });
  }

  private restore(): void {
    const saved = this.context.workspaceState.get<Pick<Findings, "bug" | "opinion">>(SAVED);
    if (saved) this.rank(saved.bug, { opinion: saved.opinion }).catch(complain);
  }

  private onEdit(event: vscode.TextDocumentChangeEvent): void {
    const edited = this.filesUnder(event.document.uri);
    for (const file of edited) followEdit(file, event);
    if (edited.length && event.contentChanges.length) this.show(this.findings);
  }

  /** An open document reports its own changes. For anything else, only the server knows where the code is now. */
  private onDiskChange(uri: vscode.Uri, isGone: boolean): void {
    const isOpen = vscode.workspace.textDocuments.some((document) => document.uri.toString() === uri.toString());
    if ((isGone || !isOpen) && this.filesUnder(uri).length) setTimeout(() => this.restore(), RETRY_MILLISECONDS);
  }

  private filesUnder(uri: vscode.Uri): SuspectFile[] {
    const { files = [], tests = [] } = this.findings?.answer ?? {};
    return [...files, ...tests].filter((file) =>
      `${vscode.Uri.parse(file.uri).toString()}/`.startsWith(`${uri.toString()}/`),
    );
  }

  private async select(node: Node | undefined): Promise<void> {
    if (node && this.view.visible)
      await Promise.resolve(this.view.reveal(node, { select: true })).catch(() => undefined);
  }

  private show(findings: Findings | undefined): void {
    if (findings?.bug !== this.findings?.bug || findings?.opinion !== this.findings?.opinion) {
      void this.context.workspaceState.update(SAVED, findings && { bug: findings.bug, opinion: findings.opinion });
    }
    this.findings = findings;
    this.roots = findings ? nodesOf(findings).map((node) => node.identified(`${this.reports}`)) : [];
    const selected = this.roots.flatMap((root) => root.all()).find((node) => node.id === this.view.selection[0]?.id);
    this.why.show((selected ?? this.roots[0])?.why);
    this.view.description = findings?.answer.summary.slice(0, 120);
    this.changed.fire(undefined);
    void vscode.commands.executeCommand("setContext", "waypost.hasReport", !!findings);
  }
}

/** An absolute glob for a path of a file's workspace folder, so that it means nothing in any other folder. */
function glob(file: SuspectFile, path: string): string {
  const root = vscode.Uri.parse(file.uri).fsPath.slice(0, -file.path.length);
  return root + path.replace(/[*?[]/g, "[$&]");
}
