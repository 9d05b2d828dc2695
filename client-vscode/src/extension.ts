/** Wires commands to the server and the views. The extension launches and displays; it never ranks. */

import * as vscode from "vscode";
import { addToCatalog, editEntry, removeEntry } from "./catalogEditing";
import { CatalogView, type EntryNode } from "./catalogView";
import { registerCommitDiffs } from "./commitDiffs";
import { findByFacets } from "./facetSearch";
import { findComponent, insertActive } from "./finder";
import { registerMcpServers } from "./mcp";
import { complain, inform } from "./notices";
import type { CatalogLocation } from "./protocol";
import { fileText, ReportSources, terminalSelection } from "./reportSources";
import type { Node } from "./resultNodes";
import { Results } from "./results";
import { reveal } from "./reveal";
import { forgetModel } from "./secondOpinion";
import { Server } from "./server";
import { train } from "./training";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = (running = new Server(context));
  const sources = new ReportSources(context);
  const results = new Results(context, server);
  const catalog = new CatalogView(context, server);
  const restart = () => server.restart().catch(complain);
  const commands: Record<string, (argument: never) => unknown> = {
    localizeBug: async (fromMenu?: unknown) => results.localize(await sources.choose(fromMenu instanceof vscode.Uri)),
    localizeFile: async (uri?: vscode.Uri) => results.localize(await fileText(uri)),
    localizeTerminalSelection: async () => results.localize(await terminalSelection()),
    localizeAgain: () => results.rankAgain(),
    openResult: (node: Node) => results.open(node),
    nextResult: () => results.step(1),
    previousResult: () => results.step(-1),
    excludeFile: (node: Node) => results.exclude(node),
    onlyModule: (node: Node) => results.onlyModule(node),
    allFiles: () => results.rankAgain({ in: [], exclude: [] }),
    copyBrief: () => results.copyBrief(),
    secondOpinion: () => results.askSecondOpinion(),
    chooseModel: () => forgetModel(context.workspaceState).then(() => results.askSecondOpinion()),
    clearResults: () => results.clear(),
    findComponent: () => findComponent(server),
    insertActive,
    findByFacets: () => findByFacets(server).then(catalog.refresh),
    dismissSuggestion: async (dismissal: object) => {
      await server.ask("dismissSuggestion", dismissal);
      inform("Dismissed. To have it back, delete its line in .waypost/dismissed.txt.");
    },
    addToCatalog: (given?: { location?: CatalogLocation }) =>
      addToCatalog(server, given?.location).then(catalog.refresh),
    openEntry: ({ entry }: EntryNode) => reveal(entry.uri, { line: entry.line, character: 0 }),
    editEntry: ({ root, entry }: EntryNode) => editEntry(server, root, entry).then(catalog.refresh),
    removeEntry: ({ root, entry }: EntryNode) => removeEntry(server, root, entry).then(catalog.refresh),
    train: () => train(server),
    rebuildIndex: () => server.ask("rebuildIndex", {}),
    installServer: () => server.install(),
    showLog: () => server.log.show(),
    restart,
  };
  context.subscriptions.push(
    registerCommitDiffs(server),
    registerMcpServers(server),
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`waypost.${name}`, (argument: never) =>
        Promise.resolve()
          .then(() => run(argument))
          .catch(complain),
      ),
    ),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("waypost.server")) void restart();
      else if (change.affectsConfiguration("waypost")) server.announceSettings().catch(complain);
    }),
  );
  void restart();
}

export function deactivate(): Promise<void> | undefined {
  return running?.stop();
}
