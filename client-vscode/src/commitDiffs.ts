/** Commits as read-only documents: the hash, the message and the diff. */

import * as vscode from "vscode";
import type { Server } from "./server";

const SCHEME = "waypost-commit";

export function registerCommitDiffs(server: Server): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: async (uri) => (await server.ask("commitDiff", { commit: uri.query })).text,
  });
}

export async function showCommit(commit: string): Promise<void> {
  const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${commit.slice(0, 10)}.diff`, query: commit });
  await vscode.window.showTextDocument(uri, { preview: true, preserveFocus: true });
}
