// Asks Rust about the text after each change. Typing never waits for it, and an answer about older text is dropped.
import { analyseFile, surveyWorkspace } from '../api/editor';
import type { EditorProblem, FileProblems, OutlineRow, PlaceholderRange } from '../api/types';
import { latest } from '../app/latest';
import { workspace } from '../app/workspace.svelte';
import { isModeFile } from '../files/names';
import type { OpenDocument } from './document.svelte';
import { documents } from './documents.svelte';
import { showAnalysis } from './squiggles';

/** Past this many characters, even taking in the answer would be felt, so it waits for a pause in the typing. */
const LARGE_TEXT = 400_000;

class Analysis {
  /** Only files that have problems. */
  files = $state.raw<FileProblems[]>([]);
  outline = $state.raw<OutlineRow[]>([]);

  readonly #checkActive = latest(async () => {
    const document = documents.active;
    if (!document || !isModeFile(document.file)) return;
    const result = await document.unlessEdited(analyseFile(document.file));
    if (!result || !documents.all.includes(document)) return;
    this.#draw(document, result.problems.shown, result.marks);
  });

  /** The lists of problems, modes and the outline wait for a pause: they cost a frame to draw, and would flicker. */
  readonly #survey = latest(async () => {
    const { revision, current } = workspace;
    if (!current) return;
    const document = documents.active;
    const asked = surveyWorkspace(document?.file ?? null);
    const survey = await (document ? document.unlessEdited(asked) : asked);
    if (!survey || revision !== workspace.revision) return;
    this.files = survey.files.sort(byFile);
    this.outline = survey.outline;
    workspace.updateModes(survey.modes);
    if (!document || isModeFile(document.file)) return;
    this.#draw(document, this.files.find(({ file }) => file === document.file)?.shown ?? [], []);
  });

  #draw(document: OpenDocument, problems: EditorProblem[], marks: PlaceholderRange[]) {
    if (document.view.compositionStarted) document.whenNotComposing('analysis', () => this.afterEdit());
    else showAnalysis(document, problems, marks);
  }

  afterEdit() {
    workspace.noteEdit();
    if ((documents.active?.state.doc.length ?? 0) <= LARGE_TEXT) void this.#checkActive();
  }

  async afterPause() {
    await Promise.all([this.#checkActive(), this.#survey()]);
  }

  count(severity: 'errors' | 'warnings') {
    return this.files.reduce((sum, file) => sum + file[severity], 0);
  }

  clear() {
    this.files = [];
    this.outline = [];
  }
}

const byFile = (a: FileProblems, b: FileProblems) => a.file.localeCompare(b.file);

export const analysis = new Analysis();
