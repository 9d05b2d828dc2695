/** "Find Component by Facets" and "Add to Catalog". */

import * as vscode from "vscode";
import { componentPicker, itemFor, javaEditor } from "./finder";
import { inform } from "./notices";
import type { CatalogEntry, CatalogLocation, Facets } from "./protocol";
import { reveal } from "./reveal";
import type { Server } from "./server";

const ANY = "(not set)";

export async function findByFacets(server: Server): Promise<void> {
  const facets = await pickFacets(server, "Find Component by Facets", "$(search) Search");
  if (!facets) return;
  const origin = javaEditor();
  const { components } = await server.ask("findComponents", {
    facets,
    caller: origin?.document.uri.toString(),
    limit: 50,
  });
  if (components.length === 0) {
    await offerNearest(server, facets);
    return;
  }
  const picker = componentPicker(origin);
  picker.title = described(facets);
  picker.items = components.map((component) => ({ ...itemFor(component, !!origin), alwaysShow: false }));
  picker.show();
}

/** From the code action, which gives the method; or from the palette, for the method at the cursor. */
export async function addToCatalog(server: Server, given?: { location: CatalogLocation }): Promise<void> {
  const editor = javaEditor();
  const atCursor = editor && {
    uri: editor.document.uri.toString(),
    position: { line: editor.selection.active.line, character: 0 },
  };
  const location = given?.location ?? atCursor ?? (await askLocation());
  const facets = location && (await pickFacets(server, "Add to Catalog: declare any facets", "$(add) Add to Catalog"));
  if (location && facets) inform((await server.ask("catalogAdd", { location, facets })).message);
}

async function offerNearest(server: Server, facets: Facets): Promise<void> {
  const nearest = (await server.ask("catalogLookup", { facets })).nearest.filter((entry) => !entry.missing);
  const items: (vscode.QuickPickItem & { entry?: CatalogEntry })[] = [
    ...nearest.map((entry) => ({
      entry,
      label: entry.name,
      description: entry.location,
      detail: `but ${described(entry.differs ?? {})}`,
    })),
    { label: "$(add) Add to Catalog", detail: "Record a component that has these facets" },
  ];
  const placeHolder = nearest.length ? "These entries of the catalog are the nearest" : "The catalog is empty";
  const picked = await vscode.window.showQuickPick(items, { title: `Not found: ${described(facets)}`, placeHolder });
  if (picked?.entry) {
    await reveal(picked.entry.uri, { line: picked.entry.line, character: 0 });
  } else if (picked) {
    const location = await askLocation();
    if (location) inform((await server.ask("catalogAdd", { location, facets })).message);
  }
}

/** A list of the facets; each opens its list of values, until the first row is taken. */
async function pickFacets(server: Server, title: string, action: string): Promise<Facets | undefined> {
  const lists = await server.ask("facets", {});
  const chosen = new Map<string, string>();
  for (;;) {
    const rows = Object.keys(lists).map((name) => ({ name, label: spaced(name), description: chosen.get(name) }));
    const done = { name: "", label: action, description: described(Object.fromEntries(chosen)) };
    const row = await vscode.window.showQuickPick([done, ...rows], {
      title,
      placeHolder: "Pick a facet to set its value",
    });
    if (!row?.name) return row && Object.fromEntries(chosen);
    const values = lists[row.name] ?? [];
    const value = await (values.length
      ? vscode.window.showQuickPick([...values, ANY], { title, placeHolder: row.label })
      : vscode.window.showInputBox({ title, prompt: row.label, value: row.description }));
    if (value === ANY || value?.trim() === "") chosen.delete(row.name);
    else if (value) chosen.set(row.name, value);
  }
}

function askLocation(): Thenable<string | undefined> {
  const editor = javaEditor();
  const value =
    editor && `${vscode.workspace.asRelativePath(editor.document.uri, false)}:${editor.selection.active.line + 1}`;
  return vscode.window.showInputBox({
    title: "Add to Catalog",
    prompt: "Where is it? A path, a Java FILE:LINE, or a URL",
    value,
  });
}

function described(facets: Facets): string {
  return Object.entries(facets)
    .map(([name, value]) => `${spaced(name)}: ${value}`)
    .join(", ");
}

function spaced(name: string): string {
  return name.replaceAll("_", " ");
}
