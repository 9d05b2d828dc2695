/** A list of the facets; each opens its list of values, until the first row is taken. */

import * as vscode from "vscode";
import type { Facets } from "./protocol";
import type { Server } from "./server";

const NOT_SET = "(not set)";
const OTHER = "$(edit) Another value";

export interface Form {
  title: string;
  action: string;
  root?: string;
  /** Free text that is asked for beside the facets, such as an entry's name. */
  fields?: Facets;
  facets?: Facets;
}

/** Returns only what the user changed. A value that was cleared is empty. */
export async function pickFacets(
  server: Server,
  { title, action, root, fields = {}, facets = {} }: Form,
): Promise<Facets | undefined> {
  const [lists, catalog] = await Promise.all([server.ask("facets", {}), server.ask("catalogList", { root })]);
  const names = [...new Set(["domain", ...Object.keys(fields), ...Object.keys(lists)])];
  const changes: Facets = {};
  for (;;) {
    const values = { ...facets, ...fields, ...changes };
    const rows = names.map((name) => ({ name, label: spaced(name), description: values[name] }));
    const done = { name: "", label: action, description: described(changes) };
    const row = await vscode.window.showQuickPick([done, ...rows], {
      title,
      placeHolder: "Pick a row to set its value",
    });
    if (!row?.name) return row && changes;
    const listed = lists[row.name] ?? [];
    const known = [...new Set(catalog.entries.flatMap((entry) => entry.facets[row.name] ?? []))].sort();
    const offered = listed.length ? [...listed, NOT_SET] : known.length ? [...known, OTHER, NOT_SET] : undefined;
    let value = offered ? await vscode.window.showQuickPick(offered, { title, placeHolder: row.label }) : OTHER;
    if (value === OTHER) value = await vscode.window.showInputBox({ title, prompt: row.label, value: row.description });
    if (value !== undefined) changes[row.name] = value === NOT_SET ? "" : value.trim();
  }
}

export function withoutCleared(facets: Facets): Facets {
  return Object.fromEntries(Object.entries(facets).filter(([, value]) => value));
}

export function described(facets: Facets): string {
  return Object.entries(facets)
    .map(([name, value]) => `${spaced(name)}: ${value || NOT_SET}`)
    .join(", ");
}

function spaced(name: string): string {
  return name.replaceAll("_", " ");
}
