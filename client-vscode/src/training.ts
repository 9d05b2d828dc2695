/** "Train": it checks first, asks before anything large is installed, and runs in a terminal that can stop it. */

import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import { withNotification } from "./notices";
import { run } from "./programs";
import type { Server } from "./server";

export async function train(server: Server): Promise<void> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  const { program } = server;
  if (!program || folders.length === 0) throw new Error("Training needs an open folder and the server.");
  if (vscode.tasks.taskExecutions.some(({ task }) => task.source === "Waypost"))
    throw new Error("Training is under way already.");
  const folder = folders.length > 1 ? await vscode.window.showWorkspaceFolderPick() : folders[0];
  if (!folder) return;
  const reports = vscode.workspace.getConfiguration("waypost").get<string[]>("reports", []);
  const inFolder = (file: string) => path.resolve(folder.uri.fsPath, file.replace(/^~(?=[/\\])/, homedir()));
  const args = ["train", ...reports.map((file) => `--reports=${inFolder(file)}`), `--root=${folder.uri.fsPath}`];
  const plan = await withNotification("checking the history", (signal) =>
    run([program, ...args, "--dry-run"], { signal }),
  );

  const needsInstall = server.installation.lacksTraining(program);
  const detail = plan.trim() + (needsInstall ? "\nTensorFlow is installed first. It takes 2.2 GB of disk." : "");
  const action = needsInstall ? "Install and Train" : "Train";
  if (
    !(await vscode.window.showInformationMessage(`Train Waypost on ${folder.name}?`, { modal: true, detail }, action))
  )
    return;
  if (needsInstall && !(await server.install(true))) return;
  const execution = new vscode.ProcessExecution(server.program ?? program, args);
  await vscode.tasks.executeTask(new vscode.Task({ type: "process" }, folder, "Train", "Waypost", execution));
}
