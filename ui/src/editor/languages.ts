// Highlighting: Mode XML with the languages nested in it, and the workspace's other files.
import { autoCloseTags, xmlLanguage } from '@codemirror/lang-xml';
import {
  HighlightStyle,
  type Language,
  LRLanguage,
  ParseContext,
  StreamLanguage,
  syntaxHighlighting,
} from '@codemirror/language';
import { Compartment, type Extension } from '@codemirror/state';
import { ViewPlugin } from '@codemirror/view';
import { type Input, type NestedParse, type Parser, parseMixed, type SyntaxNodeRef } from '@lezer/common';
import { tags } from '@lezer/highlight';
import { extensionOf } from '../files/names';

/** Prose, in which output tags, `{{slots}}` and Markdown headings stand out. */
const prose = StreamLanguage.define({
  token(stream) {
    if (stream.sol() && stream.match(/^\s*#{1,6} .*/)) return 'heading';
    if (stream.match(/^<\/?[A-Za-z][\w-]*\s*\/?>/)) return 'typeName';
    if (stream.match(/^\{\{[^{}]*\}\}/)) return 'labelName';
    if (!stream.match(/^[^<{]+/)) stream.next();
    return null;
  },
});

const HTML_DATA = { commentTokens: { block: { open: '<!--', close: '-->' } } };

/** Loaded on first use, to keep them out of start-up. */
const LOADERS = {
  sql: () => import('@codemirror/lang-sql').then(({ MSSQL }) => MSSQL.language),
  json: () => import('@codemirror/lang-json').then(({ jsonLanguage }) => jsonLanguage),
  // The bare grammar: CodeMirror's HTML package would bring the CSS and JavaScript ones along.
  html: () => import('@lezer/html').then(({ parser }) => LRLanguage.define({ parser, languageData: HTML_DATA })),
  js: () => import('@codemirror/lang-javascript').then(({ javascriptLanguage }) => javascriptLanguage),
  css: () => import('@codemirror/lang-css').then(({ cssLanguage }) => cssLanguage),
  toml: () => import('@codemirror/legacy-modes/mode/toml').then(({ toml }) => StreamLanguage.define(toml)),
};
type Name = keyof typeof LOADERS;

const loaded: Partial<Record<Name, Language>> = {};
const load = async (name: Name) => (loaded[name] ??= await LOADERS[name]());
const parserOf = (name: Name): Parser => loaded[name]?.parser ?? ParseContext.getSkippingParser(load(name));

const BY_ELEMENT: Partial<Record<string, Name>> = { sql: 'sql', welcome: 'html', complete: 'html' };
const CDATA_OPEN = '<![CDATA['.length;
const CDATA_CLOSE = ']]>'.length;

function nestedLanguage(node: SyntaxNodeRef, input: Input): NestedParse | null {
  const isCdata = node.name === 'Cdata';
  if (!isCdata && node.name !== 'Text') return null;
  const [from, to] = isCdata ? [node.from + CDATA_OPEN, node.to - CDATA_CLOSE] : [node.from, node.to];
  const start = from < to ? input.read(from, Math.min(to, from + 200)).trimStart() : '';
  if (!start) return null;
  const tag = node.node.parent?.firstChild?.getChild('TagName');
  const element = tag ? input.read(tag.from, tag.to) : '';
  const name = BY_ELEMENT[element] ?? (/^(\{\s*["}]|\[\s*[{"])/.test(start) ? 'json' : undefined);
  if (!name && !isCdata) return null;
  return { parser: name ? parserOf(name) : prose.parser, overlay: [{ from, to }] };
}

const modeXml = [xmlLanguage.configure({ wrap: parseMixed(nestedLanguage) }), autoCloseTags];

const colors = HighlightStyle.define([
  { tag: tags.tagName, color: 'var(--blue)' },
  { tag: [tags.attributeName, tags.propertyName], color: 'var(--orange)' },
  { tag: [tags.attributeValue, tags.string], color: 'var(--green)' },
  { tag: [tags.keyword, tags.labelName], color: 'var(--purple)' },
  { tag: [tags.number, tags.bool, tags.null, tags.atom, tags.character], color: 'var(--pink)' },
  { tag: [tags.typeName, tags.standard(tags.name), tags.function(tags.variableName)], color: 'var(--teal)' },
  { tag: tags.heading, fontWeight: '600' },
  { tag: tags.comment, color: 'var(--text-faint)' },
  // The XML grammar calls a CDATA section a special string; only its brackets are left to show it.
  { tag: [tags.angleBracket, tags.processingInstruction, tags.meta], color: 'var(--text-faint)' },
  { tag: tags.special(tags.string), color: 'var(--text-faint)' },
]);

function whenLoaded(name: Name): Extension {
  const compartment = new Compartment();
  const loader = ViewPlugin.define((view) => {
    void load(name).then((language) => view.dispatch({ effects: compartment.reconfigure(language) }));
    return {};
  });
  return compartment.of(loaded[name] ?? loader);
}

export function highlighting(file: string): Extension {
  const extension = extensionOf(file).replace(/^jsonl$/, 'json');
  const other = Object.hasOwn(LOADERS, extension) ? whenLoaded(extension as Name) : prose;
  return [extension === 'xml' ? modeXml : other, syntaxHighlighting(colors)];
}
