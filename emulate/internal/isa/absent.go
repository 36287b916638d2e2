package isa

// These are recognised by name only, so that a module that holds them loads, and a run that reaches one says which.
var absentFamilies = []*family{
	{
		summary: "Conversion with stochastic rounding, and the scaled s2f6 format.", fidelity: NotEmulated,
		forms: []string{"cvt rs * @100a/8.7", "cvt s2f6x2 * @100f/9.1"},
	},
	{summary: "The video multiply-add.", fidelity: NotEmulated, forms: []string{"vmad *"}},
	{
		summary: "Surface access that depends on a texel format.", fidelity: NotEmulated,
		forms: []string{"sust.p|sured.p *", "suq channel_data_type|channel_order *"},
	},
	{
		summary: "Forms that ptxas takes and the ISA does not define.", fidelity: NotEmulated,
		forms: []string{"fma rz|rm|rp {relu} :bf16|bf16x2 @80/7.0", "rcp " + modes + " ftz :f64", "sub :u16x2|s16x2 @90/8.0"},
	},
	{summary: "Textures.", fidelity: NotEmulated, forms: []string{"tex|tld4|txq|istypep *"}},
	{summary: "Hopper's asynchronous matrix multiplication by four warps.", fidelity: NotEmulated, forms: []string{"wgmma * @90a/8.0"}},
	{summary: "Blackwell's tensor cores and tensor memory.", fidelity: NotEmulated, forms: []string{"tcgen05 * @100f/8.6"}},
	{
		summary: "Clusters of blocks.", fidelity: NotEmulated,
		forms: []string{"barrier.cluster|mapa|getctarank * @90/7.8", "st.async|red.async * @90/8.1", "clusterlaunchcontrol * @100/8.6"},
	},
	{
		summary: "Bulk copies and tensor maps.", fidelity: NotEmulated,
		forms: []string{"cp.async.bulk|cp.reduce.async.bulk * @90/8.0", "st.bulk * @100/8.6", "tensormap * @90/8.3"},
	},
	{summary: "Memory that is replicated across GPUs.", fidelity: NotEmulated, forms: []string{"multimem * @90/8.1"}},
}
