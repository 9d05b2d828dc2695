/** The whole text of the selected result. A tree's row would cut it off, and a tree's message cannot scroll. */

import * as vscode from "vscode";

const STYLE =
  "body { padding: 0 12px 0 20px; overflow-wrap: anywhere } p { margin: 6px 0 } p:first-child { font-weight: 600 }";

export class WhyView implements vscode.WebviewViewProvider {
  private view?: vscode.WebviewView;
  private html = "";

  resolveWebviewView(view: vscode.WebviewView): void {
    this.view = view;
    view.webview.html = this.html;
    view.onDidDispose(() => (this.view = undefined));
  }

  show(paragraphs: string[] = []): void {
    const policy = `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`;
    const body = paragraphs.map((text) => `<p>${text.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</p>`).join("");
    this.html = `<!DOCTYPE html><head>${policy}<style>${STYLE}</style></head><body>${body}</body>`;
    if (this.view) this.view.webview.html = this.html;
  }
}
