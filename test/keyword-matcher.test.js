const fc = require('fast-check');
const { KeywordMatcher, Keywords } = require('../lib/explain/keyword-matcher');

const textOf = (minLength, maxLength) => fc.string({ unit: fc.constantFrom(...'abAB1. _:é'), minLength, maxLength });
const squashed = (text) => text.toLowerCase().replace(/[ _:]/g, '');

test('it finds just the keywords that a plain search finds, whatever their case and separators', () => {
  const words = fc.array(textOf(1, 5).filter(squashed), { minLength: 1, maxLength: 8 });
  const property = fc.property(words, textOf(0, 40), (keywords, text) => {
    const matcher = new KeywordMatcher(new Keywords(keywords.map((word, index) => [word, 1 << index, index])));
    // A letter that no keyword has is a separator too.
    const plain = keywords.join('').includes('é') ? squashed(text) : squashed(text).replaceAll('é', '');
    const expected = [...keywords.keys()].filter((index) => plain.includes(squashed(keywords[index])));

    const flags = matcher.scan(`bab${text}aba`, 3, 3 + text.length);
    expect(flags).toBe(expected.reduce((all, index) => all | (1 << index), 0));
    expect(matcher.some((_, at) => /[ _:]/.test(text[at]))).toBe(false);
    expect(matcher.some((own) => own & 1)).toBe(expected.includes(0));
    expect(matcher.values(() => true).sort()).toEqual(expected);
    expect(matcher.values((index) => index > 0).sort()).toEqual(expected.filter((index) => index > 0));
    expect([...keywords.keys()].filter((index) => matcher.has(index))).toEqual(expected);
  });
  fc.assert(property, { seed: 11, numRuns: 200 });
});
