package pdf

import "iter"

// A second instance pays from a few pages on, and a large file needs the memory itself.
const leastPagesToShare, mostBytesToShare = 8, 64 << 20

// readPages yields the pages in order. PDFium is several times slower as WebAssembly than as native code,
// so the even pages go to a second instance, on the child's second processor.
func (f *file) readPages(data []byte, cacheFolder string) iter.Seq2[int, pageText] {
	return func(yield func(int, pageText) bool) {
		var even chan pageText
		if f.pages >= leastPagesToShare && len(data) <= mostBytesToShare {
			if second, err := open(data, cacheFolder); err == nil { // else one instance will do
				even = make(chan pageText, 8)
				go second.readEven(even)
				defer drain(even)
			}
		}
		for number := 1; number <= f.pages; number++ {
			var page pageText
			if even != nil && number%2 == 0 {
				page = <-even
			} else {
				page = f.readPage(number)
			}
			if !yield(number, page) {
				return
			}
		}
	}
}

func (f *file) readEven(to chan<- pageText) {
	defer close(to)
	defer f.close()
	for number := 2; number <= f.pages; number += 2 {
		to <- f.readPage(number)
	}
}

// drain waits until the second instance is gone.
func drain(pages <-chan pageText) {
	for open := true; open; {
		_, open = <-pages
	}
}
