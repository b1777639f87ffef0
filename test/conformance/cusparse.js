// Right and wrong calls of cuSPARSE. Descriptors are only described, so their addresses need not be real.
const { bind, notebook } = require('./calls');

const SIGNATURES = `
  const char *cusparseGetErrorName(int)
  int cusparseGetProperty(int, _Out_ int *)
  int cusparseCreate(_Out_ void **)
  int cusparseDestroy(void *)
  int cusparseCreateMatDescr(_Out_ void **)
  int cusparseDestroyMatDescr(void *)
  int cusparseCreateCsr(_Out_ void **, int64, int64, int64, uint64, uint64, uint64, int, int, int, int)
  int cusparseDestroySpMat(void *)
  int cusparseCreateDnVec(_Out_ void **, int64, uint64, int)
  int cusparseDestroyDnVec(void *)
  int cusparseSpMV_bufferSize(void *, int, float *, void *, void *, float *, void *, int, int, _Out_ size_t *)`;

module.exports = (path) => {
  const sp = bind(path, SIGNATURES);
  const { rows, note } = notebook();
  const [handle, legacy, matrix, vector, longer] = [[null], [null], [null], [null], [null]];
  const ADDRESS = 0x10000;
  const csr = (slot, size, nonZeros, at) => sp.cusparseCreateCsr(slot, size, size, nonZeros, at, at, at, 2, 2, 0, 0);

  note('a name', 'CUSPARSE_STATUS_INVALID_VALUE', sp.cusparseGetErrorName(3));
  note('the name of an unknown code', 'unrecognized error code', sp.cusparseGetErrorName(12345));
  note('a property', 0, sp.cusparseGetProperty(0, [0]));
  note('an unknown property', 3, sp.cusparseGetProperty(99, [0]));
  note('a legacy descriptor into null', 3, sp.cusparseCreateMatDescr(null));
  note('a legacy descriptor', 0, sp.cusparseCreateMatDescr(legacy));
  note('destroying it', 0, sp.cusparseDestroyMatDescr(legacy[0]));
  note('a matrix into null', 3, csr(null, 3, 5, ADDRESS));
  note('a matrix of negative size', 3, csr([null], -1, 5, ADDRESS));
  note('a matrix with more values than places', 3, csr([null], 3, 10, ADDRESS));
  const typed = (rows, values, ...types) =>
    sp.cusparseCreateCsr([null], rows, 3, 5, ADDRESS, ADDRESS, values, ...types);
  note('an unknown index type', 3, typed(3, ADDRESS, 0, 0, 0, 0));
  note('indexes of two widths', 10, typed(3, ADDRESS, 3, 2, 0, 0));
  note('an unknown index base', 3, typed(3, ADDRESS, 2, 2, 2, 0));
  note('a value type that it does not take', 3, typed(3, ADDRESS, 2, 2, 0, 8));
  note('misaligned values', 3, typed(3, ADDRESS + 4, 2, 2, 0, 1));
  note('misaligned indexes', 3, csr([null], 3, 5, ADDRESS + 2));
  note('too many rows for 32 bits', 3, typed(2 ** 32, ADDRESS, 2, 2, 0, 0));
  note('as many rows in 64 bits', 0, typed(2 ** 32, ADDRESS, 3, 3, 0, 0));
  note('a vector of an unknown type', 3, sp.cusparseCreateDnVec([null], 3, ADDRESS, 99));
  note('a misaligned vector', 3, sp.cusparseCreateDnVec([null], 3, ADDRESS + 2, 0));
  note('a matrix at null', 0, csr([null], 3, 5, 0));
  note('a matrix', 0, csr(matrix, 3, 5, ADDRESS));
  note('a vector of negative size', 3, sp.cusparseCreateDnVec([null], -1, ADDRESS, 0));
  note('a vector at null', 0, sp.cusparseCreateDnVec([null], 3, 0, 0));
  note('a vector', 0, sp.cusparseCreateDnVec(vector, 3, ADDRESS, 0));
  note('a longer vector', 0, sp.cusparseCreateDnVec(longer, 4, ADDRESS, 0));

  note('a handle', 0, sp.cusparseCreate(handle));
  const workspace = (x) => sp.cusparseSpMV_bufferSize(handle[0], 0, [1], matrix[0], x[0], [0], vector[0], 0, 0, [0]);
  note('the workspace of a product', 0, workspace(vector));
  note('the workspace of a product that does not fit', 3, workspace(longer));
  note('destroying the handle', 0, sp.cusparseDestroy(handle[0]));
  note('destroying the matrix', 0, sp.cusparseDestroySpMat(matrix[0]));
  note('destroying a null matrix', 0, sp.cusparseDestroySpMat(null));
  note('destroying the vector', 0, sp.cusparseDestroyDnVec(vector[0]));
  return rows;
};
