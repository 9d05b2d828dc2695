/** A localization as the rows of a tree. What must not be cut off comes first in a row; the rest is under "Why". */

import * as vscode from "vscode";
import type { Position } from "vscode-languageclient";
import type { Bug, Commit, Localized, Location, Opinion, SuspectFile } from "./protocol";

const TOP: Position = { line: 0, character: 0 };
const FILES_EXPANDED = 1;

export interface Findings {
  bug: Bug;
  answer: Localized;
  commits?: Commit[];
  opinion?: Opinion;
}

export class Node extends vscode.TreeItem {
  parent?: Node;
  children: Node[] = [];
  place?: { uri: string; at: Position };
  file?: SuspectFile;
  commit?: string;
  /** Its whole text, for the view below the tree. */
  why: string[] = [];

  constructor(
    readonly key: string,
    label: string,
    icon: string | vscode.ThemeIcon,
    description = "",
  ) {
    super(label);
    this.iconPath = typeof icon === "string" ? new vscode.ThemeIcon(icon) : icon;
    this.description = description;
    this.command = { title: "Open", command: "waypost.openResult", arguments: [this] };
    this.explained(label);
  }

  explained(...paragraphs: string[]): this {
    this.why = paragraphs;
    this.tooltip = paragraphs.join("\n");
    return this;
  }

  opening(uri: string, at: Position): this {
    this.place = { uri, at };
    return this;
  }

  holding(children: Node[], expanded: boolean): this {
    const { Expanded, Collapsed, None } = vscode.TreeItemCollapsibleState;
    this.children = children;
    this.collapsibleState = children.length === 0 ? None : expanded ? Expanded : Collapsed;
    for (const child of children) child.parent = this;
    return this;
  }

  /** The same ids keep what the user has expanded and selected while the rows are made anew. */
  identified(prefix: string): this {
    this.id = `${prefix}/${this.key}`;
    for (const child of this.children) child.identified(this.id);
    return this;
  }

  all(): Node[] {
    return [this, ...this.children.flatMap((child) => child.all())];
  }
}

export function nodesOf({ bug, answer, commits, opinion }: Findings): Node[] {
  const warning = new vscode.ThemeIcon("warning", new vscode.ThemeColor("list.warningForeground"));
  const hidden = bug.exclude?.length ?? 0;
  const narrowing = [bug.in?.length && "One module only", hidden && `${hidden} left out`].filter(Boolean).join(", ");
  const group = (title: string, icon: string, rows: Node[]) =>
    rows.length > 0 && new Node(title, title, icon).holding(rows, true);
  return [
    answer.hint && new Node("hint", answer.hint, warning),
    narrowing && withContext(new Node("narrowing", narrowing, "filter"), "narrowing"),
    opinion && opinionNode(opinion, answer.files),
    ...answer.files.map((file, rank) =>
      withContext(fileNode(file, `${percent(file)} `, rank < FILES_EXPANDED), "suspect"),
    ),
    group(
      "Tests to run or extend",
      "beaker",
      answer.tests.map((file) => fileNode(file, "", false)),
    ),
    group("Suspect commits", "git-commit", (commits ?? []).map(commitNode)),
    group("Similar past fixes", "history", answer.similarFixes.map(commitNode)),
    ...answer.notes.map((note, order) => new Node(`note ${order}`, note, "info")),
  ].flatMap((node) => node || []);
}

function fileNode(file: SuspectFile, prefix: string, expanded: boolean): Node {
  const uri = vscode.Uri.parse(file.uri);
  const several = (vscode.workspace.workspaceFolders?.length ?? 0) > 1;
  const home = [several && vscode.workspace.getWorkspaceFolder(uri)?.name, file.module].filter(Boolean).join("/");
  const folder = file.path.slice(file.module.length).split("/").slice(-3, -1).filter(Boolean).join("/");
  const node = new Node(
    file.uri,
    prefix + baseName(file.path),
    vscode.ThemeIcon.File,
    [home, folder].filter(Boolean).join(" · "),
  );
  node.explained(prefix + baseName(file.path), ...file.reasons, vscode.workspace.asRelativePath(uri));
  const methods = file.locations.map((location, order) => methodNode(file.uri, location, order, node.why));
  const reasons = file.reasons.map((reason, order) => new Node(`reason ${order}`, reason, "info"));
  Object.assign(node, { resourceUri: uri, file });
  return node.opening(file.uri, methods[0]?.place?.at ?? TOP).holding([...methods, ...reasons], expanded);
}

function methodNode(uri: string, location: Location, order: number, why: string[]): Node {
  const lines = location.lines.map(({ range, text }, number) =>
    new Node(`${number}`, `${range.start.line + 1}: ${text}`, "arrow-small-right")
      .opening(uri, range.start)
      .explained(...why),
  );
  const name = uri.endsWith(`/${location.symbol}`)
    ? location.symbol
    : location.symbol.split(".").slice(1).join(".") || location.symbol;
  return new Node(`${order}`, name, "symbol-method", `line ${location.range.start.line + 1}`)
    .opening(uri, lines[0]?.place?.at ?? location.range.start)
    .explained(...why)
    .holding(lines, order === 0);
}

function commitNode({ commit, date, author, subject, reasons, files }: Commit): Node {
  const about = [commit.slice(0, 7), date, author].filter(Boolean).join(" · ");
  const node = new Node(commit, subject, "diff", about);
  node.commit = commit;
  return node.explained(subject, about, ...(reasons ?? files ?? []));
}

function opinionNode({ model, reason, files }: Opinion, own: SuspectFile[]): Node {
  const why = `${model}: ${reason}`;
  const rows = files.map(({ path, uri, rank }, order) => {
    const method = own.find((file) => file.uri === uri)?.locations[0];
    const node = new Node(uri, `${order + 1}. ${baseName(path)}`, "file", `number ${rank} for Waypost`);
    return node.opening(uri, (method?.lines[0] ?? method)?.range.start ?? TOP).explained(path, why);
  });
  return withContext(
    new Node("opinion", "Second opinion", "sparkle", reason).explained(why).holding(rows, true),
    "opinion",
  );
}

function withContext(node: Node, contextValue: string): Node {
  return Object.assign(node, { contextValue });
}

function percent(file: SuspectFile): string {
  return file.score < 0.005 ? "<1%" : `${Math.round(100 * file.score)}%`;
}

function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
