; std::_Hashtable<int, std::pair<int const, long> >::_M_insert_unique_node(unsigned long)
define void @_ZNSt10_HashtableIiSt4pairIKilEE21_M_insert_unique_nodeEm() {
  ret void
}
