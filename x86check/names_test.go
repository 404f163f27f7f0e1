package x86check

import "testing"

func TestShortNames(t *testing.T) {
	cases := []struct{ symbol, short string }{
		{"main", "main"},
		{"_Znonsense", "_Znonsense"},
		{"_Z3maxIiET_S0_S0_", "max<…>"},
		{"_ZNKSt6vectorIiSaIiEE4sizeEv", "std::vector<…>::size"},
		{"_ZNSt6vectorIiSaIiEED2Ev", "std::vector<…>::~vector"},
		{"_ZNSsC1Ev", "std::basic_string<…>::basic_string"},
		{"_ZlsIiEvR1ST_", "operator<< <…>"},
		{"_ZNK1SltERKS_", "S::operator<"},
		{"_ZN1SptEv", "S::operator->"},
		{"_ZNK1ScvSt6vectorIiSaIiEEEv", "S::operator std::vector<…>"},
		{"_ZZ4workIiEvT_ENKUliE0_clEi", "work<…>::{lambda#2}::operator()"},
		{"_ZThn8_N1D1fEi", "non-virtual thunk to D::f"},
		{"_Z4nameB5cxx11i", "name"},
		{"_Z4sorti.cold", "sort [clone .cold]"},
		{"_Z1fd", "f #1"},
		{"_Z1fi", "f #2"},
		{"_ZN5words5count17h0123456789abcdefE", "words::count"},
		{"_ZN4core3ptr46drop_in_place$LT$alloc..vec..Vec$LT$u8$GT$$GT$17h0123456789abcdefE", "core::ptr::drop_in_place<…>"},
		{"_ZN32_$LT$V$LT$T$GT$$u20$as$u20$D$GT$4drop17h0123456789abcdefE", "<V<…> as D>::drop"},
		{"_ZN1a30f$LT$fn$LP$$RP$$u20$.$GT$u$GT$1g17h0123456789abcdefE", "a::f<…>::g"},
		{"_RINvCs1234_5words3topjEB2_", "words::top<…>"},
		{"_RNCNvCs1234_5words4main0B3_", "words::main::{closure#0}"},
	}
	var functions []Function
	for _, c := range cases {
		functions = append(functions, Function{Name: c.symbol})
	}
	nameFunctions(functions)
	for i, c := range cases {
		if got := functions[i].Short; got != c.short {
			t.Errorf("%s is %q, want %q", c.symbol, got, c.short)
		}
	}
}
