/* global main */
// Sets up a script's globals, and returns the function that runs its `main`.
globalThis.prepare = (host, { now, offset, seed, kinds, given }) => {
  delete globalThis.prepare;
  delete globalThis.performance;
  const ask = (request) => JSON.parse(host(JSON.stringify(request)));
  const show = (value) => (typeof value === 'string' ? value : JSON.stringify(value));
  const log = (...values) => void ask({ log: values.map(show).join(' ') });

  const studio = { value: (name) => ask({ value: name }) };
  for (const kind of kinds) studio[kind] = (options, common) => ask({ step: { ...common, [kind]: options } });

  // The clock and the time zone are the run's, so that a scenario repeats on any machine.
  const RealDate = Date;
  const hasNoZone = /^\d{4}([-/]\d+[-/]\d+[T ][\d:.]+|\/\d+\/\d+)$/;
  const parse = (text) => {
    if (!hasNoZone.test(text)) return RealDate.parse(text);
    const [year, month, ...rest] = text.split(/\D/).map(Number);
    return RealDate.UTC(year, month - 1, ...rest) - offset;
  };
  const moment = (parts) => {
    if (parts.length === 0) return now;
    if (parts.length > 1) return RealDate.UTC(...parts) - offset;
    return typeof parts[0] === 'string' ? parse(parts[0]) : parts[0];
  };
  const local = (date) => new RealDate(date.getTime() + offset);
  const methods = RealDate.prototype;
  for (const part of ['FullYear', 'Month', 'Date', 'Day', 'Hours', 'Minutes', 'Seconds']) {
    methods[`get${part}`] = function () {
      return local(this)[`getUTC${part}`]();
    };
    methods[`set${part}`] = function (...values) {
      return this.setTime(local(this)[`setUTC${part}`](...values) - offset);
    };
  }
  methods.getTimezoneOffset = () => -offset / 60000;
  const texts = { String: [0, 19], DateString: [0, 10], TimeString: [11, 19] };
  for (const [name, range] of Object.entries(texts)) {
    methods[`to${name}`] = methods[`toLocale${name}`] = function () {
      return local(this)
        .toISOString()
        .replace('T', ' ')
        .slice(...range);
    };
  }
  const PinnedDate = new Proxy(RealDate, {
    construct: (_, parts) => new RealDate(moment(parts)),
    apply: () => new RealDate(now).toString(),
    get: (target, key) => (key === 'now' ? () => now : key === 'parse' ? parse : target[key]),
  });

  let state = [...seed].reduce((hash, character) => (hash * 131 + character.codePointAt(0)) % 2147483646, 7) + 1;
  Math.random = () => ((state = (state * 48271) % 2147483647) - 1) / 2147483646;

  Object.assign(globalThis, { studio, console: { log, info: log, warn: log, error: log }, Date: PinnedDate });
  return async () => {
    if (typeof main !== 'function') throw new Error('it must define function main(call)');
    return JSON.stringify((await main(given)) ?? null);
  };
};
