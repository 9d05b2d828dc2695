/** Adding, changing and removing the catalog's entries. */

import * as vscode from "vscode";
import { pickFacets, withoutCleared } from "./facetPicker";
import { codeEditor } from "./finder";
import { inform } from "./notices";
import type { CatalogEntry, CatalogLocation, Facets } from "./protocol";
import type { Server } from "./server";

/** The code action gives the method; otherwise it is the one at the cursor. An entry that exists is edited. */
export async function addToCatalog(server: Server, given?: CatalogLocation, preset: Facets = {}): Promise<void> {
  const editor = codeEditor();
  const atCursor = editor && {
    uri: editor.document.uri.toString(),
    position: { line: editor.selection.active.line, character: 0 },
  };
  const prompt = "Where is it? A path, a FILE:LINE, or a URL";
  const location = given ?? atCursor ?? (await vscode.window.showInputBox({ title: "Add to Catalog", prompt }));
  if (!location) return;
  const root = typeof location === "string" ? currentRoot() : location.uri;
  const { entries, exists } = await server.ask("catalogAdd", { root, location, dryRun: true });
  const [entry] = entries;
  if (!entry) return;
  if (exists) return editEntry(server, root, entry);
  const changes = await pickFacets(server, {
    title: `Add ${entry.name} to the catalog`,
    action: "$(add) Add to Catalog",
    root,
    fields: { name: entry.name, summary: entry.summary },
    facets: { ...entry.facets, ...preset },
  });
  if (!changes) return;
  const { name, summary, ...facets } = { ...preset, ...changes };
  inform((await server.ask("catalogAdd", { root, location, name, summary, facets: withoutCleared(facets) })).message);
}

export async function editEntry(server: Server, root: string | undefined, entry: CatalogEntry): Promise<void> {
  const fields = { name: entry.name, summary: entry.summary, location: entry.location };
  const changes = await pickFacets(server, {
    title: `Edit ${entry.name}`,
    action: "$(check) Save",
    root,
    fields,
    facets: entry.facets,
  });
  if (!changes) return;
  const { name, summary, location: newLocation, ...facets } = changes;
  const location = await identifying(server, root, entry);
  inform((await server.ask("catalogEdit", { root, location, name, summary, newLocation, facets })).message);
}

export async function removeEntry(server: Server, root: string, entry: CatalogEntry): Promise<void> {
  const question = `Remove ${entry.name} from the catalog?`;
  if (await vscode.window.showWarningMessage(question, { modal: true, detail: "Its code stays as it is." }, "Remove")) {
    inform((await server.ask("catalogRemove", { root, location: await identifying(server, root, entry) })).message);
  }
}

export function currentRoot(): string | undefined {
  const uri = vscode.window.activeTextEditor?.document.uri;
  return uri && vscode.workspace.getWorkspaceFolder(uri)?.uri.toString();
}

/** Overloads share a name, and a missing entry may share its location with whatever is there now. */
async function identifying(
  server: Server,
  root: string | undefined,
  { name, location }: CatalogEntry,
): Promise<string> {
  const { entries } = await server.ask("catalogList", { root });
  return entries.filter((entry) => entry.name === name).length === 1 ? name : location;
}
