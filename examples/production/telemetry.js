// How a GPU failure gets to pino, Sentry and OpenTelemetry with all that is known about it.
const { subscribe } = require('node:diagnostics_channel');
const { SpanStatusCode } = require('@opentelemetry/api');
const { toAttributes } = require('gpu-errors');

function logEveryFailure(logger) {
  subscribe('gpu-errors:failure', ({ error }) => logger.warn(toAttributes(error), error.message));
}

function beforeSend(event, { originalException }) {
  const gpu = toAttributes(originalException);
  const category = gpu['gpu.error.category'];
  if (!category) return event;
  return { ...event, contexts: { ...event.contexts, gpu }, tags: { ...event.tags, 'gpu.category': category } };
}

function recordFailure(span, error) {
  const { name, message, stack } = error;
  span.recordException({ name, message, stack });
  span.setAttributes(toAttributes(error));
  span.setStatus({ code: SpanStatusCode.ERROR, message });
}

module.exports = { beforeSend, logEveryFailure, recordFailure };
