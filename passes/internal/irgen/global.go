package irgen

import "fmt"

// global defines a global variable, such as an "internal constant", and returns its address.
func (g *generator) global(kind string, contents value) value {
	name := fmt.Sprintf("@%s.%s", g.name, g.fresh("k")[1:])
	g.globals += fmt.Sprintf("%s = %s %s, align %d\n", name, kind, contents, objectAlign)
	return unknown(ptr, name)
}

func (g *generator) variableKind() string {
	return pick(g.shape, "internal", "internal", "internal", "internal", "private", "internal unnamed_addr", "dso_local", "weak", "linkonce_odr") + " global"
}

// newProgram chooses what the functions of a seed share. Its variables keep their values from one call to the next.
func (g *generator) newProgram() {
	g.record = pick(g.shape, recordTypes...)
	for range pick(g.shape, 0, 0, 1, 2) {
		t := pick(g.shape, g.word, g.word, pick(g.shape, g.types...))
		c := cell{slot: g.global(g.variableKind(), g.constant(t)), typ: t}
		if g.shape.percent(40) {
			c.only = g.constant(t)
		}
		g.program.cells = append(g.program.cells, c)
	}
	if g.shape.percent(35) {
		t := pick(g.shape, arrayOf(objectSize/4, i32), arrayOf(objectSize/8, i64), structOf(i64, i32, i32, arrayOf(objectSize/8-2, f64)))
		o := whole(g.global(pick(g.shape, "internal global", "internal global", "private global", "dso_local global"), g.constant(t)), pick(g.shape, common, static))
		g.program.objects = append(g.program.objects, o)
		if g.shape.percent(20) {
			alias := unknown(ptr, o.start.name+".alias")
			g.globals += fmt.Sprintf("%s = %salias %s, %s\n", alias.name, g.shape.maybe(60, "internal "), t, o.start)
			g.program.objects = append(g.program.objects, object{start: alias, region: o.region, align: objectAlign})
		}
	}
	for range pick(g.shape, 0, 1, 1, 2, 2, 3) {
		g.helpers = append(g.helpers, g.newHelper())
	}
}
