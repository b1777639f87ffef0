// Right and wrong calls of cuBLAS. A product of no size touches no memory, so it needs none.
const { bind, notebook } = require('./calls');

const SIGNATURES = `
  const char *cublasGetStatusName(int)
  const char *cublasGetStatusString(int)
  int cublasGetProperty(int, _Out_ int *)
  int cublasCreate_v2(_Out_ void **)
  int cublasDestroy_v2(void *)
  int cublasSetStream_v2(void *, void *)
  int cublasSgemm_v2(void *, int, int, int, int, int, float *, void *, int, void *, int, float *, void *, int)`;

module.exports = (path) => {
  const blas = bind(path, SIGNATURES);
  const { rows, note } = notebook();
  const handle = [null];
  const product = (on, operation, m, leading) =>
    blas.cublasSgemm(on, operation, 0, m, 0, 2, [1], null, leading, null, 2, [0], null, 4);

  note('a name', 'CUBLAS_STATUS_ALLOC_FAILED', blas.cublasGetStatusName(3));
  note('a text', 'the resource allocation failed', blas.cublasGetStatusString(3));
  note('the name of an unknown code', 'unrecognized status', blas.cublasGetStatusName(99));
  note('a property', 0, blas.cublasGetProperty(0, [0]));
  note('an unknown property', 7, blas.cublasGetProperty(9, [0]));
  note('a stream for no handle', 1, blas.cublasSetStream(null, null));
  note('a product with no handle', 1, product(null, 0, 4, 4));
  note('a handle', 0, blas.cublasCreate(handle));
  note('a stream', 0, blas.cublasSetStream(handle[0], null));
  note('a product of no columns', 0, product(handle[0], 0, 4, 4));
  note('an unknown operation', 7, product(handle[0], 9, 4, 4));
  note('a negative size', 7, product(handle[0], 0, -1, 4));
  note('too small a leading dimension', 7, product(handle[0], 0, 4, 3));
  note('destroying the handle', 0, blas.cublasDestroy(handle[0]));
  return rows;
};
