package downgrade

import (
	"fmt"
	"slices"
	"strings"

	"github.com/llopt/llopt/internal/words"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// place is where an attribute stands.
type place uint8

const (
	onFunction place = iota
	onParameter
	onResult
)

// oldAttributes has the attributes that both LLVM 14 and llir know.
var oldAttributes = [...]*words.Set{
	onFunction: words.Of(`alignstack allocsize alwaysinline argmemonly builtin cold convergent disable_sanitizer_instrumentation
		hot inaccessiblemem_or_argmemonly inaccessiblememonly inlinehint jumptable minsize mustprogress naked nobuiltin nocallback
		nocf_check noduplicate nofree noimplicitfloat noinline nomerge nonlazybind noprofile norecurse noredzone noreturn
		nosanitize_coverage nosync nounwind null_pointer_is_valid optforfuzzing optnone optsize preallocated readnone readonly
		returns_twice safestack sanitize_address sanitize_hwaddress sanitize_memory sanitize_memtag sanitize_thread shadowcallstack
		speculatable speculative_load_hardening ssp sspreq sspstrong strictfp uwtable vscale_range willreturn writeonly align`),
	onParameter: words.Of(`align alignstack byref byval dereferenceable dereferenceable_or_null elementtype immarg inalloca inreg nest
		noalias nocapture nofree nonnull noundef preallocated readnone readonly returned signext sret swiftasync swifterror swiftself
		writeonly zeroext`),
	onResult: words.Of(`dereferenceable dereferenceable_or_null inreg noalias nonnull noundef signext zeroext`),
}

// hints may be dropped, as promises may: without them a program does the same.
var hints = words.Of(`allocalign allockind allocptr coro_elide_safe flatten nocreateundeforpoison nodivergencesource noext
	nooutline nosanitize_bounds optdebug prefalign skipprofile`)

// allocatorKeys go with allockind, without which LLVM 22 refuses them or has no use for them.
var allocatorKeys = words.Of(`"alloc-family" "alloc-variant-zeroed"`)

// framePointers has, for the newer values of "frame-pointer", the nearest that keeps no less.
var framePointers = map[string]string{`"non-leaf-no-reserve"`: `"non-leaf"`, `"reserved"`: `"all"`}

func (d *downgrader) rewriteAttributes(list []ssa.Attribute, where place) (result []ssa.Attribute) {
	saidMemory := false
	for _, a := range list {
		switch {
		case where == onFunction && isAboutMemory(a):
			if !saidMemory {
				result = append(result, oldMemoryAttributes(allowedBy(list))...)
			}
			saidMemory = true
			continue
		case allocatorKeys.Has(a.Name):
			continue
		case a.Name == `"frame-pointer"` && framePointers[a.Value] != "":
			a.Value = framePointers[a.Value]
		case a.IsString() && where == onResult:
			d.refuse("the attribute %s on a result", a)
		case a.IsString():
		case a.Name == "captures" && a.Set()&ssa.AttrNoCapture != 0:
			a = ssa.Attribute{Name: "nocapture"}
		case a.Name == "uwtable":
			a.Value = ""
		case oldAttributes[where].Has(a.Name) && a.Type != nil:
			a.Type = d.inMemory(a.Type)
		case oldAttributes[where].Has(a.Name):
		case a.IsPromise() || hints.Has(a.Name):
			continue
		default:
			d.refuse("the attribute %s", a.Name)
		}
		result = append(result, a)
	}
	return result
}

func effectsOf(list ...ssa.Attribute) ssa.Effects {
	summary := ssa.NewAttrSet(list...).Summary()
	return summary.Memory()
}

// isAboutMemory reports whether an attribute of a function says what that may do to memory. LLVM 14 refuses most pairs of those.
func isAboutMemory(a ssa.Attribute) bool {
	return a.Name == "memory" || !a.IsString() && effectsOf(a) != ssa.AnyMem
}

// allowedBy returns what the attributes of a function let it do to memory. The older words add up. Of several
// ways to say it LLVM heeds just one, so whatever any of them allows is allowed.
func allowedBy(list []ssa.Attribute) (effects ssa.Effects) {
	var older []ssa.Attribute
	for _, a := range list {
		if a.Name == "memory" {
			effects |= effectsOf(a)
		} else if isAboutMemory(a) {
			older = append(older, a)
		}
	}
	if len(older) > 0 {
		effects |= effectsOf(older...)
	}
	return effects
}

// oldMemoryAttributes says as much of some effects as LLVM 14 can: how memory is accessed, and then which.
func oldMemoryAttributes(effects ssa.Effects) []ssa.Attribute {
	var none *ssa.AttrSet
	list := slices.Clone(none.WithEffects(effects, ssa.OldestRelease).List())
	slices.Reverse(list)
	return list
}

// attributeGroups rewrites the groups under their own numbers. One that ends up empty is left out.
func (d *downgrader) attributeGroups() (lines []string) {
	for id, list := range d.m.Groups() {
		name := fmt.Sprint("#", id)
		d.at = d.m.GroupOffset(id)
		var members []string
		for _, a := range d.rewriteAttributes(list, onFunction) {
			if a.Name == "align" || a.Name == "alignstack" {
				members = append(members, a.Name+"="+a.Value)
			} else {
				members = append(members, a.String())
			}
		}
		if len(members) > 0 {
			d.groups[name] = true
			lines = append(lines, fmt.Sprintf("attributes %s = { %s }", name, strings.Join(members, " ")))
		}
	}
	return lines
}

type attrKey struct {
	set   *ssa.AttrSet
	where place
}

func (d *downgrader) attrSet(set *ssa.AttrSet, where place) *ssa.AttrSet {
	if set == nil {
		return nil
	}
	key := attrKey{set, where}
	if d.attrSets[key] == nil {
		list := d.rewriteAttributes(set.List(), where)
		spelling := set.String()
		if !d.groups[spelling] {
			spelling = ssa.NewAttrSet(list...).String()
		}
		d.attrSets[key] = ssa.WrittenAttrSet(spelling, list)
	}
	return d.attrSets[key]
}

func (d *downgrader) attributes(list ssa.AttrList) ssa.AttrList {
	list.Func, list.Result = d.attrSet(list.Func, onFunction), d.attrSet(list.Result, onResult)
	list.Params = slices.Clone(list.Params)
	for i, set := range list.Params {
		list.Params[i] = d.attrSet(set, onParameter)
	}
	return list
}

var conventions = words.Of(`fastcc coldcc ghccc webkit_jscc anyregcc preserve_mostcc preserve_allcc swiftcc cxx_fast_tlscc tailcc
	cfguard_checkcc swifttailcc x86_stdcallcc x86_fastcallcc x86_thiscallcc x86_vectorcallcc x86_regcallcc x86_intrcc x86_64_sysvcc
	win64cc arm_apcscc arm_aapcscc arm_aapcs_vfpcc aarch64_vector_pcs aarch64_sve_vector_pcs msp430_intrcc ptx_kernel ptx_device
	spir_func spir_kernel intel_ocl_bicc hhvmcc hhvm_ccc avr_intrcc avr_signalcc amdgpu_vs amdgpu_gs amdgpu_ps amdgpu_cs amdgpu_hs
	amdgpu_ls amdgpu_es amdgpu_gfx amdgpu_kernel`)

func (d *downgrader) convention(spelling string) string {
	if spelling == "" || conventions.Has(spelling) {
		return spelling
	}
	number := token.Decimal(strings.TrimSpace(strings.TrimPrefix(spelling, "cc")))
	if number == 0 {
		return ""
	}
	if number <= 1 { // It has no number, or 1, which llir takes for C's.
		d.refuse("the calling convention %s", spelling)
	}
	return fmt.Sprint("cc ", number)
}
