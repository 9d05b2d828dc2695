/** Offers `waypost mcp` to VS Code's agents, once for each folder. */

import { homedir } from "node:os";
import * as vscode from "vscode";
import type { Server } from "./server";

export function registerMcpServers(server: Server): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  return vscode.Disposable.from(
    changed,
    server.onDidStart(() => changed.fire()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => changed.fire()),
    vscode.lm.registerMcpServerDefinitionProvider("waypost", {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions: () => {
        const folders = vscode.workspace.workspaceFolders ?? [];
        return folders.flatMap((folder) =>
          server.program ? [definition(server.program, folder, folders.length)] : [],
        );
      },
    }),
  );
}

function definition(program: string, folder: vscode.WorkspaceFolder, count: number): vscode.McpServerDefinition {
  const label = count > 1 ? `Waypost (${folder.name})` : "Waypost";
  const defined = new vscode.McpStdioServerDefinition(label, program, ["mcp", `--root=${folder.uri.fsPath}`]);
  defined.cwd = vscode.Uri.file(homedir());
  return defined;
}
