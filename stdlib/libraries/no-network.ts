/** Stands in for Node's module, which pptxgenjs uses for a picture whose path is a URL. */
export const https = {
  get(url: string): never {
    throw new Error(`a library can't fetch ${url}: give the path of a file in the tree`);
  },
};
