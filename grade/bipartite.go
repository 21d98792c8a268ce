package grade

const unpaired = -1

// matching pairs the items of two sides one to one.
type matching struct {
	left, right []int // each item's partner, or unpaired
	visited     []bool
}

func newMatching(lefts, rights int) matching {
	partners := make([]int, lefts+rights)
	for i := range partners {
		partners[i] = unpaired
	}
	return matching{partners[:lefts:lefts], partners[lefts:], make([]bool, max(lefts, rights))}
}

// flipped is the same matching seen from the other side.
func (m matching) flipped() matching { return matching{m.right, m.left, m.visited} }

func (m matching) pair(l, r int) { m.left[l], m.right[r] = r, l }

// claim finds a partner for left item l, moving other pairs along an augmenting
// path if it must. A left item that yields may lose its partner; no other does.
func (m matching) claim(l int, fits func(l, r int) bool, yields func(l int) bool) bool {
	clear(m.visited)
	return m.augment(l, fits, yields)
}

func (m matching) augment(l int, fits func(l, r int) bool, yields func(l int) bool) bool {
	for r, holder := range m.right {
		if holder == unpaired && fits(l, r) {
			m.pair(l, r)
			return true
		}
	}
	for r, holder := range m.right {
		if holder == unpaired || m.visited[r] || !fits(l, r) {
			continue
		}
		m.visited[r] = true
		if yields != nil && yields(holder) {
			m.left[holder] = unpaired
		} else if !m.augment(holder, fits, yields) {
			continue
		}
		m.pair(l, r)
		return true
	}
	return false
}

func largestMatching(lefts, rights int, fits func(l, r int) bool) (size int) {
	m := newMatching(lefts, rights)
	for l := range lefts {
		if m.claim(l, fits, nil) {
			size++
		}
	}
	return size
}
