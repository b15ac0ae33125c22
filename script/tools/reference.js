// Writes docs/reference from script/types, which is the one source of both the types and the reference.
// With --check it writes nothing, and fails if a page is out of date.

import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import ts from 'typescript';

const TYPES = new URL('../types/', import.meta.url);
const PAGES = new URL('../../docs/reference/', import.meta.url);
/** Headings for the interfaces that several files add to, where a file gives none. @type {Record<string, string>} */
const HEADINGS = { Dollar: '`$`', Wrapper: 'On nodes', World: '`$.world`', Gfx: '`$.gfx`', RawNode: 'On raw nodes' };

/** @param {string} text */
const oneLine = (text) => text.replace(/\s+/g, ' ').trim();

/** @param {string} text */
const cell = (text) => text.replaceAll('|', '\\|');

/** @param {ts.Node} node */
function commentOf(node) {
  const docs = ts.getJSDocCommentsAndTags(node).filter(ts.isJSDoc);
  return oneLine(docs.map((doc) => ts.getTextOfJSDocComment(doc.comment) ?? '').join(' '));
}

/** @param {ts.Node} node */
function codeOf(node) {
  const text = oneLine(node.getText().replace(/\/\*\*.*?\*\//gs, ''));
  return `\`${text.replace(/;$/, '').replaceAll('( ', '(').replaceAll(', )', ')').replaceAll('`', "'")}\``;
}

/** A row for each name, with its overloads together. @param {ts.InterfaceDeclaration} declaration */
function tableOf(declaration) {
  /** @type {Map<string, ts.TypeElement[]>} */
  const byName = new Map();
  for (const member of declaration.members) {
    const name = member.name?.getText() ?? member.getText();
    byName.set(name, [...(byName.get(name) ?? []), member]);
  }
  const rows = [...byName.values()].map((members) => {
    const notes = members.map(commentOf).filter(Boolean).join(' ');
    return `| ${cell(members.map(codeOf).join('<br>'))} | ${cell(notes)} |`;
  });
  return rows.length === 0 ? [] : [['| Member | Notes |', '|---|---|', ...rows].join('\n')];
}

/** A comment that is not a sentence is the heading. @param {ts.InterfaceDeclaration} declaration */
function sectionOf(declaration) {
  const [name, comment] = [declaration.name.text, commentOf(declaration)];
  const isHeading = comment !== '' && !comment.endsWith('.');
  const heading = isHeading ? comment : (HEADINGS[name] ?? `\`${name}\``);
  const bases = declaration.heritageClauses?.flatMap((clause) => clause.types.map(codeOf)).join(' and ');
  const notes = [
    isHeading && !(name in HEADINGS) && !heading.includes('$') && `Its type is \`${name}\`.`,
    bases && `It has all of ${bases} too.`,
    !isHeading && comment,
  ];
  return [`## ${heading}`, notes.filter(Boolean).join(' '), ...tableOf(declaration)];
}

/** @param {string} file */
function pageOf(file) {
  const text = readFileSync(new URL(file, TYPES), 'utf8');
  const [title, ...intro] = (text.match(/^(\/\/.*\r?\n)+/)?.[0] ?? '')
    .replace(/^\/\/ ?/gm, '')
    .trim()
    .split(/\r?\n/);
  if (!title.startsWith('# ')) throw new Error(`${file} must start with "// # Title"`);
  const { statements } = ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true);
  const aliases = statements.filter(ts.isTypeAliasDeclaration);
  const blocks = [
    `<!-- Written by ./dev format from script/types/${file}. -->`,
    title,
    intro.join('\n'),
    ...statements.filter(ts.isInterfaceDeclaration).flatMap(sectionOf),
    aliases.length > 0 && '## Types',
    aliases.map((alias) => `- \`${alias.name.text}\` is ${codeOf(alias.type)}. ${commentOf(alias)}`.trim()).join('\n'),
  ];
  return {
    name: file.replace(/\.d\.ts$/, '.md'),
    title: title.slice(2),
    text: `${blocks.filter(Boolean).join('\n\n')}\n`,
  };
}

const pages = readdirSync(TYPES).sort().map(pageOf);
const links = pages.map(({ name, title }) => `- [${title}](${name})`).join('\n');
pages.push({
  name: 'README.md',
  title: '',
  text: `# Reference\n\nThe same text is in \`script/types\`, for editors.\n\n${links}\n`,
});

const isCurrent = (/** @type {{ name: string, text: string }} */ { name, text }) =>
  existsSync(new URL(name, PAGES)) && readFileSync(new URL(name, PAGES), 'utf8') === text;
const stale = pages.filter((page) => !isCurrent(page));
const orphans = readdirSync(PAGES).filter((name) => !pages.some((page) => page.name === name));

if (!process.argv.includes('--check')) {
  for (const { name, text } of stale) writeFileSync(new URL(name, PAGES), text);
  for (const name of orphans) rmSync(new URL(name, PAGES));
} else if (stale.length + orphans.length > 0) {
  console.error(`run ./dev format: docs/reference is out of date (${[...stale.map((page) => page.name), ...orphans]})`);
  process.exitCode = 1;
}
