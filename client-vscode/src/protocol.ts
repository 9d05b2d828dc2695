/** The shapes of Waypost's answers; docs/protocol.md describes them. */

import type { Position, Range } from "vscode-languageclient";

export interface Location {
  symbol: string;
  range: Range;
  lines: { range: Range; text: string }[];
}

export interface SuspectFile {
  path: string;
  uri: string;
  score: number;
  reasons: string[];
  locations: Location[];
}

export interface SimilarFix {
  commit: string;
  date: string;
  subject: string;
  files: string[];
  uris: string[];
}

export interface Localized {
  summary: string;
  files: SuspectFile[];
  tests: SuspectFile[];
  similarFixes: SimilarFix[];
  hint: string | null;
  partial: boolean;
  notes: string[];
}

export interface Component {
  name: string;
  kind: "method" | "constructor" | "type" | "catalog";
  signature: string;
  summary: string;
  uri: string;
  range: Range;
  origin: string;
  deprecated: boolean;
  call: { importName: string; className: string; isStatic: boolean; parameters: string[] } | null;
}

export interface Found {
  components: Component[];
  partial: boolean;
}

export interface CatalogEntry {
  name: string;
  location: string;
  uri: string;
  line: number;
  missing: boolean;
  differs?: Facets;
}

export type Facets = Record<string, string>;
export type CatalogLocation = string | { uri: string; position: Position };

export interface Requests {
  localizeBug: [{ report: string }, Localized];
  findComponents: [{ query?: string; facets?: Facets; caller?: string; limit: number }, Found];
  facets: [object, Record<string, string[]>];
  catalogLookup: [{ facets: Facets }, { nearest: CatalogEntry[] }];
  catalogAdd: [{ location: CatalogLocation; facets?: Facets }, { message: string }];
  rebuildIndex: [object, null];
}
