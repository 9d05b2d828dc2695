/** A localization as the rows of a tree. */

import * as vscode from "vscode";
import type { Position } from "vscode-languageclient";
import type { Localized, Location, SimilarFix, SuspectFile } from "./protocol";

const TOP: Position = { line: 0, character: 0 };
const FILES_EXPANDED = 2;

export class Node extends vscode.TreeItem {
  parent?: Node;
  children: Node[] = [];
  place?: { uri: string; at: Position };

  constructor(label: string, icon: string, description = "") {
    super(label);
    this.iconPath = new vscode.ThemeIcon(icon);
    this.description = description;
    this.tooltip = `${label} ${description}`;
  }

  opening(uri: string, at: Position): this {
    this.place = { uri, at };
    this.command = { title: "Open", command: "waypost.openResult", arguments: [this] };
    return this;
  }

  holding(children: Node[], expanded: boolean): this {
    const { Expanded, Collapsed, None } = vscode.TreeItemCollapsibleState;
    this.children = children;
    this.collapsibleState = children.length === 0 ? None : expanded ? Expanded : Collapsed;
    for (const child of children) child.parent = this;
    return this;
  }
}

export function nodesOf(answer: Localized): Node[] {
  const fixes = new Node("Similar past fixes", "history").holding(answer.similarFixes.map(fixNode), true);
  const files = answer.files.map((file, rank) => fileNode(file, rank < FILES_EXPANDED));
  const testFiles = answer.tests.map((file) => fileNode(file, false));
  const tests = new Node("Tests to run or extend", "beaker").holding(testFiles, true);
  return [...files, ...[tests, fixes].filter((group) => group.children.length)];
}

function fileNode(file: SuspectFile, expanded: boolean): Node {
  const folder = file.path.split("/").slice(-3, -1).join("/");
  const chance = file.score < 0.005 ? "<1%" : `${Math.round(100 * file.score)}%`;
  const reasons = file.reasons.map((reason) => new Node(reason, "info"));
  const methods = file.locations.map((location, order) => methodNode(file.uri, location, order === 0));
  const node = new Node(baseName(file.path), "file", `${chance} · ${folder}`);
  node.resourceUri = vscode.Uri.parse(file.uri);
  node.iconPath = vscode.ThemeIcon.File;
  node.tooltip = [file.path, ...file.reasons].join("\n• ");
  return node.opening(file.uri, methods[0]?.place?.at ?? TOP).holding([...methods, ...reasons], expanded);
}

function methodNode(uri: string, location: Location, expanded: boolean): Node {
  const lines = location.lines.map(({ range, text }) =>
    new Node(`${range.start.line + 1}: ${text}`, "arrow-small-right").opening(uri, range.start),
  );
  const name = uri.endsWith(`/${location.symbol}`)
    ? location.symbol
    : location.symbol.split(".").slice(1).join(".") || location.symbol;
  return new Node(name, "symbol-method", `line ${location.range.start.line + 1}`)
    .opening(uri, lines[0]?.place?.at ?? location.range.start)
    .holding(lines, expanded);
}

function fixNode(fix: SimilarFix): Node {
  const files = fix.uris.map((uri, place) => new Node(baseName(fix.files[place] ?? ""), "file").opening(uri, TOP));
  return new Node(fix.subject, "git-commit", `${fix.commit.slice(0, 7)} ${fix.date}`).holding(files, false);
}

function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
