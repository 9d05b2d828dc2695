/** Asking one of the editor's language models about the brief. Nothing is sent before the user has been told where. */

import * as vscode from "vscode";
import { inform, withNotification } from "./notices";
import type { Bug, Opinion } from "./protocol";
import type { Server } from "./server";

const CHOSEN_MODEL = "secondOpinionModel";
const PATIENCE_SECONDS = 120;
const STANDS = "Waypost's own order stands.";

export async function secondOpinion(server: Server, bug: Bug, state: vscode.Memento): Promise<Opinion | undefined> {
  const model = await chosenModel(state);
  if (!model) return undefined;
  const { brief, question, suspects } = await server.ask("brief", bug);
  if (suspects.length === 0) throw new Error("There are no suspects to ask about.");
  const name = `${model.name} (${model.vendor})`;
  try {
    const reply = await withNotification(`sending the brief to ${name}`, (signal) =>
      ask(model, brief + question, signal),
    );
    const { secondOpinion, notes } = await server.ask("readOpinion", { model: name, reply, suspects });
    notes.forEach(inform);
    return secondOpinion ?? undefined;
  } catch (error) {
    inform(
      `There is no second opinion from ${name}: ${error instanceof Error ? error.message : String(error)}. ${STANDS}`,
    );
    return undefined;
  }
}

export async function forgetModel(state: vscode.Memento): Promise<void> {
  await state.update(CHOSEN_MODEL, undefined);
}

/** The choice is kept for this workspace alone, since another's code may not be meant for the same model. */
async function chosenModel(state: vscode.Memento): Promise<vscode.LanguageModelChat | undefined> {
  const models = await vscode.lm.selectChatModels();
  const key = (model: vscode.LanguageModelChat) => `${model.vendor}/${model.id}`;
  const known = models.find((model) => key(model) === state.get(CHOSEN_MODEL));
  if (known) return known;
  if (models.length === 0) {
    throw new Error("VS Code has no language model. Add one under Chat: Manage Language Models, or use Copy Brief.");
  }
  const picked = await vscode.window.showQuickPick(
    models.map((model) => ({ model, label: model.name, description: model.vendor })),
    { title: "Second Opinion", placeHolder: "Which model may get the report and excerpts of your code?" },
  );
  if (picked) await state.update(CHOSEN_MODEL, key(picked.model));
  return picked?.model;
}

async function ask(model: vscode.LanguageModelChat, prompt: string, signal: AbortSignal): Promise<string> {
  const call = new vscode.CancellationTokenSource();
  const read = async () => {
    const justification = "Waypost sends it the bug report and excerpts of the suspects' code.";
    const response = await model.sendRequest(
      [vscode.LanguageModelChatMessage.User(prompt)],
      { justification },
      call.token,
    );
    let reply = "";
    for await (const part of response.text) reply += part;
    return reply;
  };
  let timer: NodeJS.Timeout | undefined;
  const givenUp = new Promise<never>((_, reject) => {
    signal.addEventListener("abort", () => reject(new Error("it was cancelled")));
    timer = setTimeout(
      () => reject(new Error(`it did not answer within ${PATIENCE_SECONDS} s`)),
      PATIENCE_SECONDS * 1000,
    );
  });
  try {
    return await Promise.race([read(), givenUp]);
  } finally {
    clearTimeout(timer);
    call.cancel();
  }
}
