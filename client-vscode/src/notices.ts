/** Notifications. VS Code turns `[text](command:...)` in one into a live link, so others' text is defused. */

import * as vscode from "vscode";

export function inform(message: string): void {
  void vscode.window.showInformationMessage(defused(message));
}

export function complain(error: unknown): void {
  const message = defused(error instanceof Error ? error.message : String(error));
  void vscode.window.showErrorMessage(message, "Show Log").then((choice) => {
    if (choice) void vscode.commands.executeCommand("waypost.showLog");
  });
}

export async function withNotification(doing: string, work: () => Promise<void>): Promise<void> {
  await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: `Waypost: ${doing}` },
    work,
  );
}

function defused(message: string): string {
  return `Waypost: ${message.replaceAll("](", "] (")}`;
}
