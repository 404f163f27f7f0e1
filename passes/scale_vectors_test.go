package passes_test

const scaleTriple = `target triple = "x86_64-unknown-linux-gnu"` + "\n"

// scaleVectorLoops has n loops in a row, each with a total that the next starts from, and with arrays that may overlap.
func scaleVectorLoops(w *scaleWriter, n int) {
	w.WriteString(scaleTriple)
	w.open()
	w.lines(0, "  %low = and i32 %x, 63\n  %last = zext i32 %low to i64\n  br label %before#")
	for i := range n {
		w.lines(i, `before#:
  br label %loop#
loop#:
  %i# = phi i64 [ 0, %before# ], [ %next#, %loop# ]
  %t# = phi i32 [ %s#, %before# ], [ %s#+, %loop# ]
  %from# = getelementptr inbounds i32, ptr %p, i64 %i#
  %to# = getelementptr inbounds i32, ptr %q, i64 %i#
  %v# = load i32, ptr %from#
  %w# = xor i32 %v#, %s#
  store i32 %w#, ptr %to#
  %s#+ = add i32 %t#, %w#
  %next# = add nuw i64 %i#, 1
  %more# = icmp ult i64 %i#, %last
  br i1 %more#, label %loop#, label %before#+`)
	}
	w.lines(n, "before#:\n  ret i32 %s#\n}")
}

// scaleAdjacentStores has one block that updates n words side by side, and adds them all up.
func scaleAdjacentStores(w *scaleWriter, n int) {
	w.WriteString(scaleTriple)
	w.open()
	for i := range n {
		w.lines(i, `  %at# = getelementptr inbounds i32, ptr %q, i64 #
  %v# = load i32, ptr %at#
  %w# = xor i32 %v#, %x
  store i32 %w#, ptr %at#
  %s#+ = add i32 %s#, %w#`)
	}
	w.lines(n, "  ret i32 %s#\n}")
}
