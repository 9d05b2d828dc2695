/** "Find Component by Facets". */

import * as vscode from "vscode";
import { addToCatalog, currentRoot } from "./catalogEditing";
import { described, pickFacets, withoutCleared } from "./facetPicker";
import { codeEditor, ComponentPicker } from "./finder";
import type { CatalogEntry, Facets } from "./protocol";
import { reveal } from "./reveal";
import type { Server } from "./server";

export async function findByFacets(server: Server): Promise<void> {
  const root = currentRoot();
  const picked = await pickFacets(server, { title: "Find Component by Facets", action: "$(search) Search", root });
  if (!picked) return;
  const facets = withoutCleared(picked);
  const caller = codeEditor()?.document.uri.toString();
  const { components } = await server.ask("findComponents", { facets, caller, limit: 50 });
  if (components.length) new ComponentPicker(server, described(facets), true).list(components);
  else await offerEntries(server, root, facets);
}

/** The catalog may have an entry that this file cannot call, or one that comes near. */
async function offerEntries(server: Server, root: string | undefined, facets: Facets): Promise<void> {
  const { matches, nearest } = await server.ask("catalogLookup", { root, facets });
  const entries = [...matches, ...nearest].filter((entry) => !entry.missing);
  const items: (vscode.QuickPickItem & { entry?: CatalogEntry })[] = [
    ...entries.map((entry) => ({
      entry,
      label: entry.name,
      description: entry.location,
      detail: entry.differs ? `but ${described(entry.differs)}` : "It has these facets, but this file cannot call it",
    })),
    { label: "$(add) Add to Catalog", detail: "Record a component that has these facets" },
  ];
  const title = `${matches.length ? "In the catalog" : "Not found"}: ${described(facets)}`;
  const picked = await vscode.window.showQuickPick(items, {
    title,
    placeHolder: nearest.length ? "These entries are the nearest" : "",
  });
  if (picked?.entry) await reveal(picked.entry.uri, { line: picked.entry.line, character: 0 });
  else if (picked) await addToCatalog(server, undefined, facets);
}
