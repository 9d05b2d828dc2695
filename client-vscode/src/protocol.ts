/** The shapes of Waypost's answers; docs/protocol.md describes them. */

import type { Position, Range, TextEdit } from "vscode-languageclient";

export interface Bug {
  report: string;
  in?: string[];
  exclude?: string[];
}

export interface Location {
  symbol: string;
  range: Range;
  lines: { range: Range; text: string }[];
}

export interface SuspectFile {
  path: string;
  uri: string;
  module: string;
  score: number;
  reasons: string[];
  locations: Location[];
}

export interface Commit {
  commit: string;
  date: string;
  subject: string;
  author?: string;
  reasons?: string[];
  files?: string[];
}

export interface Localized {
  summary: string;
  files: SuspectFile[];
  tests: SuspectFile[];
  similarFixes: Commit[];
  hint: string | null;
  partial: boolean;
  notes: string[];
}

export interface Briefed {
  brief: string;
  question: string;
  suspects: object[];
}

export interface Opinion {
  model: string;
  reason: string;
  files: { path: string; uri: string; rank: number }[];
}

export interface Overload {
  signature: string;
  range: Range;
  call: object | null;
}

export interface Component extends Overload {
  name: string;
  kind: "method" | "constructor" | "type" | "catalog";
  summary: string;
  uri: string;
  package: string;
  origin: string;
  deprecated: boolean;
  overloads: Overload[];
}

export interface Found {
  components: Component[];
  hint: string | null;
  partial: boolean;
}

export interface CatalogEntry {
  name: string;
  location: string;
  uri: string;
  line: number;
  signature: string;
  summary: string;
  facets: Facets;
  missing: boolean;
  differs?: Facets;
}

export interface Entries {
  message: string;
  entries: CatalogEntry[];
  changed: boolean;
}

export type Facets = Record<string, string>;
export type CatalogLocation = string | { uri: string; position: Position };

export interface EntryParams {
  root?: string;
  location: CatalogLocation;
  name?: string;
  summary?: string;
  facets?: Facets;
}

export interface Requests {
  localizeBug: [Bug, Localized];
  suspectCommits: [Bug, { suspectCommits: Commit[] }];
  commitDiff: [{ commit: string }, { text: string }];
  brief: [Bug, Briefed];
  readOpinion: [
    { model: string; reply: string; suspects: object[] },
    { secondOpinion: Opinion | null; notes: string[] },
  ];
  findComponents: [{ query?: string; facets?: Facets; caller?: string; limit: number }, Found];
  insertCall: [{ component: Component; uri: string; position: Position }, { snippet: string; edits: TextEdit[] }];
  dismissSuggestion: [object, null];
  facets: [object, Record<string, string[]>];
  catalogList: [{ root?: string }, Entries];
  catalogLookup: [{ root?: string; facets: Facets }, { matches: CatalogEntry[]; nearest: CatalogEntry[] }];
  catalogAdd: [EntryParams & { dryRun?: boolean }, Entries & { exists?: boolean }];
  catalogEdit: [EntryParams & { newLocation?: CatalogLocation }, Entries];
  catalogRemove: [EntryParams, Entries];
  rebuildIndex: [object, null];
}
