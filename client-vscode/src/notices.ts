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

/** Shows work that the user can cancel. */
export async function withNotification<T>(doing: string, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const options = { location: vscode.ProgressLocation.Notification, title: defused(doing), cancellable: true };
  return vscode.window.withProgress(options, (_progress, token) => {
    const controller = new AbortController();
    token.onCancellationRequested(() => controller.abort());
    return work(controller.signal);
  });
}

function defused(message: string): string {
  return `Waypost: ${message.replaceAll("](", "] (")}`;
}
