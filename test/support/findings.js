const { explain } = require('gpu-errors');

/** The id, name or file of the first finding in a log, if there is one. */
function firstIn(log) {
  const [found] = explain(log, { problems: true });
  return found && (found.id ?? found.name ?? found.file);
}

module.exports = { firstIn };
