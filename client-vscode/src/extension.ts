/** Wires commands to the server and the views. The extension launches and displays; it never ranks. */

import * as vscode from "vscode";
import { addToCatalog, findByFacets } from "./facets";
import { findComponent } from "./finder";
import { complain } from "./notices";
import type { CatalogLocation } from "./protocol";
import { chooseReport, fileText, registerScratchEditors, terminalSelection } from "./reportSources";
import type { Node } from "./resultNodes";
import { Results } from "./results";
import { Server } from "./server";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = (running = new Server(context));
  const results = new Results(server);
  const restart = () => server.restart().catch(complain);
  const commands: Record<string, (argument: never) => unknown> = {
    localizeBug: async () => results.localize(await chooseReport()),
    localizeFile: async (uri?: vscode.Uri) => results.localize(await fileText(uri)),
    localizeTerminalSelection: async () => results.localize(await terminalSelection()),
    localizeAgain: () => results.localizeAgain(),
    openResult: (node: Node) => results.open(node),
    nextResult: () => results.step(1),
    previousResult: () => results.step(-1),
    clearResults: () => results.clear(),
    findComponent: () => findComponent(server),
    findByFacets: () => findByFacets(server),
    addToCatalog: (given?: { location: CatalogLocation }) => addToCatalog(server, given),
    train: () => server.train(),
    rebuildIndex: () => server.ask("rebuildIndex", {}),
    installServer: () => server.install(),
    showLog: () => server.log.show(),
    restart,
  };
  context.subscriptions.push(
    results.view,
    ...registerScratchEditors(),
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
